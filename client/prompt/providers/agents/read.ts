export { isInputItem, turnsOfAgentItems } from "../../agents.js";

export { agentItemsOf } from "../../agents.js";

export { turnsOfMessage } from "../../langchain-reply.js";

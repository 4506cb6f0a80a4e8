import { Operations } from "./operations.js";

export class MemoryClient extends Operations {}

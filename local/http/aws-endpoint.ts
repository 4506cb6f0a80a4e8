import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { failure, parseObject, type Reply } from "../aws-json.js";
import type { SignedRequest } from "../types.js";
import type { Handlers } from "./listener.js";

const MAX_REQUEST_BYTES = 16 * 1024 * 1024;

export interface AwsCall {
  readonly action: string;
  readonly input: object;
  readonly signed: SignedRequest;
}

/** Speaks AWS's JSON protocol over HTTP. */
export function awsEndpoint(answer: (call: AwsCall) => Promise<Reply>): Handlers {
  return {
    async request(request, response) {
      const { method = "", url = "/" } = request;
      const headers = request.headers as Record<string, string>;
      const action = headers["x-amz-target"]?.split(".")[1];
      let reply: Reply;
      if (method !== "POST" || !action) {
        reply = failure(
          "UnknownOperationException",
          "The local stack runs only DynamoDB, SQS and Secrets Manager, over the JSON protocol.",
        );
      } else if (!(Number(headers["content-length"]) <= MAX_REQUEST_BYTES)) {
        reply = failure("RequestEntityTooLarge", "A request needs a Content-Length of at most 16 MB.", 413);
      } else {
        const body = await buffer(request);
        const input = parseObject(body.toString());
        reply = input
          ? await answer({ action, input, signed: { method, url, headers, body } })
          : failure("SerializationException", "The request body is not a JSON object.");
      }
      response.writeHead(reply.status, {
        "content-type": "application/x-amz-json-1.0",
        "x-amzn-requestid": randomUUID(),
      });
      response.end(JSON.stringify(reply.body));
    },
  };
}

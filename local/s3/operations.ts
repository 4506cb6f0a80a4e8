import type { S3Operation } from "../types.js";
import type { Operation } from "./call.js";
import { notRun, type S3Request } from "./protocol.js";
import { getObject, listObjects } from "./reads.js";
import { copyObject, deleteObject, deleteObjects, putObject } from "./writes.js";

export const OPERATIONS: Readonly<Record<S3Operation, Operation>> = {
  GetObject: getObject,
  HeadObject: getObject,
  PutObject: putObject,
  CopyObject: copyObject,
  DeleteObject: deleteObject,
  DeleteObjects: deleteObjects,
  ListObjectsV2: listObjects,
};

/**
 * Any other query parameter, such as `tagging` or `uploads`, names an operation that the local S3
 * does not run.
 */
const PLAIN_PARAMETER = /^(?:x-id$|x-amz-|response-)/i;

export function operationOf({ method, key, query, headers }: S3Request): S3Operation {
  if (key === "") {
    if (method === "GET" && query["list-type"] === "2") return "ListObjectsV2";
    if (method === "POST" && "delete" in query) return "DeleteObjects";
  } else if (Object.keys(query).every((name) => PLAIN_PARAMETER.test(name))) {
    if (method === "GET") return "GetObject";
    if (method === "HEAD") return "HeadObject";
    if (method === "PUT") return "x-amz-copy-source" in headers ? "CopyObject" : "PutObject";
    if (method === "DELETE") return "DeleteObject";
  }
  throw notRun(`anything but ${Object.keys(OPERATIONS).join(", ")}`);
}

/** fauxqs trusts the types of a request's fields. It would fail on a wrong one, or let it into the journal. */
import { isObject } from "../appsync/json.js";

type Test = (value: unknown, action: string) => boolean;

const isText = (value: unknown): boolean => typeof value === "string";
const isTexts: Test = (value) => Array.isArray(value) && value.every(isText);

function isAttribute(value: unknown): boolean {
  return isObject(value) && isText(value.DataType) && isText(value.StringValue ?? value.BinaryValue);
}

const isAttributes: Test = (value) => isObject(value) && Object.values(value).every(isAttribute);

function isEntry(value: unknown, action: string): boolean {
  if (!isObject(value) || value.Id === undefined) return false;
  const subject = action === "SendMessageBatch" ? value.MessageBody : value.ReceiptHandle;
  return subject !== undefined && malformedField(action, value) === undefined;
}

/** A name has the same type in every action. */
const FIELDS: Readonly<Record<string, Test>> = {
  AttributeNames: isTexts,
  DelaySeconds: Number.isInteger,
  Entries: (value, action) => Array.isArray(value) && value.every((entry) => isEntry(entry, action)),
  Id: isText,
  MaxNumberOfMessages: Number.isInteger,
  MessageAttributeNames: isTexts,
  MessageAttributes: isAttributes,
  MessageBody: isText,
  MessageDeduplicationId: isText,
  MessageGroupId: isText,
  MessageSystemAttributeNames: isTexts,
  MessageSystemAttributes: isAttributes,
  ReceiptHandle: isText,
  VisibilityTimeout: Number.isInteger,
  WaitTimeSeconds: Number.isInteger,
};

/** The name of the first field that is there, but is not of its type. */
export function malformedField(action: string, request: object): string | undefined {
  const fields = request as Record<string, unknown>;
  return Object.entries(FIELDS).find(
    ([name, fits]) => fields[name] !== undefined && !fits(fields[name], action),
  )?.[0];
}

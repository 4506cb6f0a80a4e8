import { conditionHeld } from "../shared/sessions-table.js";

/** The item as a conditional update left it, or undefined if the condition failed. */
export async function unlessConditionFails<Stored>(
  update: Promise<{ Attributes?: object }>,
): Promise<Stored | undefined> {
  return (await conditionHeld(update)) ? ((await update).Attributes as Stored) : undefined;
}

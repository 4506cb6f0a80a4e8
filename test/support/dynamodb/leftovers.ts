// A test's sweeps and summaries can run on into the next test, and must not spring that test's traps.

import { HANDOFF_INDEX, SESSIONS_INDEX } from "../../../model/keys.js";
import { LOBBY_KEY } from "../../../model/lobby.js";
import { PRESENCE_PARTITION } from "../../../model/presence.js";
import type { Wire } from "./engine.js";

/** The session, customer or erasure that a request is about. Undefined for what all tests share. */
function partitionOf(request: Wire): string | undefined {
  if ([HANDOFF_INDEX, SESSIONS_INDEX].includes(request.IndexName)) return undefined;
  const [write] = Object.values(request.RequestItems ?? {}).flat();
  const item = request.Key ?? request.Item ?? write?.DeleteRequest?.Key ?? write?.PutRequest?.Item;
  const placeholder = /:\w+/.exec(request.KeyConditionExpression ?? "")?.[0];
  const partition = (item?.pk ?? request.ExpressionAttributeValues?.[placeholder])?.S;
  return [PRESENCE_PARTITION, LOBBY_KEY.pk].includes(partition) ? undefined : partition;
}

/** A partition belongs to the test that first touched it, or to every test if a hook did. */
export function watchForLeftovers() {
  const owners = new Map<string, object | undefined>();
  let running: object | undefined;
  return {
    /** Gives the function that ends the test. */
    startTest() {
      running = {};
      return () => void (running = undefined);
    },
    isLeftOver(request: Wire) {
      const partition = partitionOf(request);
      if (partition === undefined) return false;
      // A new session is its customer's first touch too.
      for (const touched of [partition, request.Item?.customer_id?.S]) {
        if (touched && !owners.has(touched)) owners.set(touched, running);
      }
      return ![undefined, running].includes(owners.get(partition));
    },
  };
}

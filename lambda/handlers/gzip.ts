// APPSYNC_JS has no gzip. This function has no access to any table.

import type { GzipActions } from "../../model/lambda-calls.js";
import { pack, unpack } from "../shared/gzip.js";
import { serveActions } from "../shared/serve-actions.js";

export const handler = serveActions<GzipActions>("TURN", {
  pack: ({ body }) => {
    const { packed, digest } = pack(body);
    return { packed: packed.toString("base64"), digest };
  },
  unpack: ({ packed }) => packed.map((entry) => (entry ? unpack(Buffer.from(entry, "base64")) : {})),
});

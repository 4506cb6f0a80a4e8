// APPSYNC_JS cannot sign, so this function presigns the bucket's URLs. Callers have no grant on the bucket.

import type { AttachmentActions } from "../../model/lambda-calls.js";
import { storeFiles } from "../attachments/store.js";
import { downloadsFor } from "../attachments/urls.js";
import { serveActions } from "../shared/serve-actions.js";

export const handler = serveActions<AttachmentActions>("TURN", {
  store: storeFiles,
  urls: downloadsFor,
});

// The entry of the console that the local stack serves. Nothing in this folder is deployed.

import { Store } from "lucide-react";
import type { CannedReply } from "../../model/console.js";
import { DEFAULT_GROUPS } from "../../model/groups.js";
import { configureAmplify } from "../src/api/amplify.js";
import { consoleFor, fetchConfig, start } from "../src/start.js";
import "./local.css";
import { chosenToken, Chooser, unchoose, type Tokens } from "./sign-in.js";

interface LocalConfig {
  readonly graphqlUrl: string;
  readonly region: string;
  readonly tokens: Tokens;
  readonly cannedReplies: readonly CannedReply[];
}

/** Amplify forces wss://, and the local stack has no certificate. */
window.WebSocket = class LoopbackWebSocket extends WebSocket {
  constructor(url: string | URL, protocols?: string | string[]) {
    super(String(url).replace("wss://127.0.0.1:", "ws://127.0.0.1:"), protocols);
  }
};

start(async () => {
  const config = await fetchConfig<LocalConfig>("/local-config.json");
  const idToken = chosenToken(config.tokens);
  if (idToken === undefined) return <Chooser tokens={config.tokens} />;

  configureAmplify(config, () => Promise.resolve(idToken));
  return consoleFor(
    idToken,
    { ...config, groups: DEFAULT_GROUPS },
    {
      onSignIn: unchoose,
      onSignOut: unchoose,
      extra: (
        <a className="button shop-link" href="/shop/" target="shop">
          <Store /> Open the demo shop
        </a>
      ),
    },
  );
});

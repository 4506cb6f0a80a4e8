// The entry of the deployed console.

import type { ConsoleConfig } from "../../model/console.js";
import { configureAmplify } from "../src/api/amplify.js";
import { consoleFor, fetchConfig, start } from "../src/start.js";
import { Cognito } from "./cognito.js";

start(async () => {
  const config = await fetchConfig<ConsoleConfig>("/config.json");
  const cognito = new Cognito(config);
  await cognito.finishSignIn();
  const idToken = await cognito.idToken();
  if (idToken === undefined) {
    await cognito.signIn();
    return null;
  }
  configureAmplify(config, () => cognito.idToken());
  return consoleFor(idToken, config, {
    onSignIn: () => void cognito.signIn(),
    onSignOut: (place) => void (place === "here" ? cognito.signOut() : cognito.forgetTokens()),
  });
});

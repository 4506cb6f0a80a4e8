import { Amplify } from "aws-amplify";
import { generateClient } from "aws-amplify/api";
import { decodeJWT } from "aws-amplify/auth";
import { type ArgsOf, documentOf, type FieldName, type ResultOf } from "../../../model/documents.js";
import { toApiError, unreachable } from "./errors.js";

type AuthOptions = NonNullable<NonNullable<Parameters<typeof Amplify.configure>[1]>["Auth"]>;

/** Just past AppSync's own limit on a request. */
const TIMEOUT_MS = 35_000;

let lastUsed: { graphqlUrl: string; token: string } | undefined;

/** `idToken` gives undefined once the sign-in has ended. */
export function configureAmplify(
  { graphqlUrl, region }: { graphqlUrl: string; region: string },
  idToken: () => Promise<string | undefined>,
): void {
  const tokenProvider: AuthOptions["tokenProvider"] = {
    async getTokens() {
      const token = await idToken();
      lastUsed = token === undefined ? undefined : { graphqlUrl, token };
      // Amplify sends whatever it is given as the access token. Only the ID token has the agent's name.
      return token === undefined ? null : { accessToken: decodeJWT(token) };
    },
  };
  Amplify.configure(
    { API: { GraphQL: { endpoint: graphqlUrl, region, defaultAuthMode: "userPool" } } },
    { Auth: { tokenProvider } },
  );
}

export function send(field: FieldName, variables: object): unknown {
  return generateClient().graphql({ query: documentOf(field), variables: { ...variables } });
}

/** For signing out. Amplify would wait for a token that is being forgotten, and lose the request with the page. */
export function requestWhileLeaving<Field extends FieldName>(field: Field, variables: ArgsOf<Field>): void {
  if (!lastUsed) return;
  fetch(lastUsed.graphqlUrl, {
    method: "POST",
    keepalive: true,
    headers: { authorization: lastUsed.token, "content-type": "application/json" },
    body: JSON.stringify({ query: documentOf(field), variables }),
  }).catch(() => undefined);
  lastUsed = undefined;
}

/** Gives the field's value, or throws an `ApiError`. */
export async function request<Field extends FieldName>(
  field: Field,
  variables: ArgsOf<Field>,
): Promise<ResultOf<Field>> {
  let timer: number | undefined;
  const timeout = new Promise((_resolve, reject) => {
    timer = window.setTimeout(() => reject(unreachable()), TIMEOUT_MS);
  });
  try {
    const response = await Promise.race([send(field, variables), timeout]);
    return (response as { data: Record<Field, ResultOf<Field>> }).data[field];
  } catch (thrown) {
    throw toApiError(thrown);
  } finally {
    clearTimeout(timer);
  }
}

// Loopback stand-ins for CloudFront and for Cognito's hosted sign-in.

import { createHash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { readAssembly } from "../../local/template/assembly.js";
import { createTemplate } from "../../local/template/index.js";
import { listen, projectPath, type TestStack } from "../support/index.js";

const CLIENT_ID = "console-client";
const TYPES: Record<string, string> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** The template's own headers, with the addresses of this run in place of AWS's. */
function headersOf({ origin, s3Endpoint }: TestStack["stack"], signInUrl: string) {
  const template = createTemplate(readAssembly(projectPath("dist/assembly")).source, {
    origin,
    sqs: "",
    s3: s3Endpoint,
  });
  const [policy] = template.resources("AWS::CloudFront::ResponseHeadersPolicy");
  const { SecurityHeadersConfig, CustomHeadersConfig } = policy.properties.ResponseHeadersPolicyConfig;
  const { ContentSecurityPolicy } = SecurityHeadersConfig.ContentSecurityPolicy;
  return {
    "content-security-policy": ContentSecurityPolicy.replace(
      /https:\/\/[^ ;]+\.amazoncognito\.com/,
      signInUrl,
    )
      // The local bucket has no certificate.
      .replaceAll(s3Endpoint.replace("http:", "https:"), s3Endpoint),
    ...Object.fromEntries(CustomHeadersConfig.Items.map(({ Header, Value }) => [Header, Value])),
  };
}

async function startCognito(idToken: string) {
  const cognito = { expiresIn: 900, refusesRefresh: false, hangs: false, calls: [] as string[] };
  const challenges = new Map<string | null, string | null>();
  const isProven = (form: URLSearchParams) =>
    createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url") === challenges.get(form.get("code"));

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://127.0.0.1");
    const form = request.method === "POST" ? new URLSearchParams(await text(request)) : searchParams;
    const json = (status: number, body: object) =>
      response
        .writeHead(status, { "content-type": "application/json", "access-control-allow-origin": "*" })
        .end(JSON.stringify(body));
    if (form.get("client_id") !== CLIENT_ID) return json(400, { error: "invalid_client" });
    cognito.calls.push(form.get("grant_type") ?? pathname);
    if (cognito.hangs) return undefined;

    if (pathname === "/oauth2/authorize") {
      const code = randomUUID();
      challenges.set(code, form.get("code_challenge"));
      const back = new URLSearchParams({ code, state: form.get("state")! });
      return response.writeHead(302, { location: `${form.get("redirect_uri")}?${back}` }).end();
    }
    if (pathname !== "/oauth2/token")
      return response.writeHead(200, { "access-control-allow-origin": "*" }).end();
    // The API would refuse this access token, so a console that works has sent the ID token.
    const tokens = {
      id_token: idToken,
      access_token: "unused",
      token_type: "Bearer",
      expires_in: cognito.expiresIn,
    };
    if (isProven(form)) return json(200, { ...tokens, refresh_token: "refresh" });
    if (form.get("refresh_token") === "refresh" && !cognito.refusesRefresh) return json(200, tokens);
    return json(400, { error: "invalid_grant" });
  });
  const { endpoint, stop } = await listen(server);
  onTestFinished(async () => void (await stop()));
  return Object.assign(cognito, { endpoint });
}

/** Serves dist/console for one test. Whoever opens it is signed in with `idToken`. */
export async function hostConsole({ outputs, stack }: TestStack, idToken: string) {
  const cognito = await startCognito(idToken);
  const headers = headersOf(stack, cognito.endpoint);
  const { graphqlUrl, region } = outputs;
  const cannedReplies = [{ title: "お礼", text: "ありがとうございます" }];
  const config = {
    graphqlUrl,
    region,
    signInUrl: cognito.endpoint,
    clientId: CLIENT_ID,
    cannedReplies,
    groups: { agents: "agents", supervisors: "supervisors" },
  };

  const server = createServer(async ({ url }, response) => {
    const path = new URL(url!, "http://127.0.0.1").pathname.replace(/^\/$/, "/index.html");
    const body =
      path === "/config.json"
        ? JSON.stringify(config)
        : await readFile(projectPath(`dist/console${path}`)).catch(() => "");
    response
      .writeHead(body ? 200 : 404, { ...headers, "content-type": TYPES[extname(path)] ?? "text/html" })
      .end(body);
  });
  const { endpoint, stop } = await listen(server);
  onTestFinished(async () => void (await stop()));
  return { url: `${endpoint}/`, cognito, headers };
}

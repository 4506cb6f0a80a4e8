import { expect, test } from "vitest";
import { SESSIONS_INDEX } from "../../model/keys.js";
import { LOBBY_KEY } from "../../model/lobby.js";
import { resourcesOf } from "../support/template.js";

const CHAT_PATH_ACTIONS = ["GetItem", "PutItem", "UpdateItem", "Query", "DeleteItem"].map(
  (name) => `dynamodb:${name}`,
);

const roles = resourcesOf("AWS::IAM::Role");
const attachedPolicies = [...resourcesOf("AWS::IAM::Policy"), ...resourcesOf("AWS::IAM::ManagedPolicy")];

function actionsOf(roleId: string): string[] {
  const inline = roles.find(({ logicalId }) => logicalId === roleId).Policies ?? [];
  const attached = attachedPolicies.filter(({ Roles = [] }) =>
    Roles.some(({ Ref }: { Ref: string }) => Ref === roleId),
  );
  return [...inline, ...attached]
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
    .filter(({ Effect }) => Effect === "Allow")
    .flatMap(({ Action = "*" }) => Action);
}

test("the chat path has at most five DynamoDB actions, and nothing else", () => {
  const actions = resourcesOf("AWS::AppSync::DataSource")
    .filter(({ Type }) => Type === "AMAZON_DYNAMODB")
    .flatMap(({ ServiceRoleArn }) => actionsOf(ServiceRoleArn["Fn::GetAtt"][0]));

  expect(actions).toContain("dynamodb:PutItem");
  expect(CHAT_PATH_ACTIONS).toEqual(expect.arrayContaining(actions));
});

test("the search can only query", () => {
  const { logicalId } = roles.find((role) => role.logicalId.includes("FunctionsRecallRole"));
  expect(actionsOf(logicalId).filter((action) => action.startsWith("dynamodb:"))).toEqual(["dynamodb:Query"]);
});

test("only the privacy function reaches the list of all sessions, and only to query it", () => {
  const reaching = attachedPolicies.flatMap(({ Roles, PolicyDocument }) =>
    PolicyDocument.Statement.filter(({ Resource }) =>
      [`/index/${SESSIONS_INDEX}`, "/index/*"].some((name) => JSON.stringify(Resource).includes(name)),
    ).map(({ Action }) => [Roles[0].Ref, Action]),
  );
  expect(reaching).toEqual([[expect.stringContaining("FunctionsPrivacyRole"), "dynamodb:Query"]]);
});

test("the schedule's function can write only the lobby, so ratings go through the privacy function", () => {
  const writes = attachedPolicies
    .filter(({ Roles }) => JSON.stringify(Roles).includes("FunctionsHandoffsRole"))
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement)
    .filter(({ Action }) => /dynamodb:(Put|Update|Delete|BatchWrite)/.test(String(Action)));
  expect(writes.map(({ Condition }) => Condition)).toEqual([
    { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": [LOBBY_KEY.pk] } },
  ]);
});

test.each(roles)("$logicalId cannot scan, by name, by wildcard or by a managed policy", (role) => {
  const scanning = /^(\*|dynamodb:(Scan|PartiQLSelect|.*[*?].*))$/i;

  expect(actionsOf(role.logicalId).filter((action) => scanning.test(action))).toEqual([]);
  expect(JSON.stringify(role.ManagedPolicyArns ?? [])).not.toMatch(
    /DynamoDB|Administrator|PowerUser|ReadOnlyAccess/,
  );
});

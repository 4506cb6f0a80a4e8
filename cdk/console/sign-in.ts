// The console's place in the user pool: an app client, and a sign-in page for it.

import { Duration } from "aws-cdk-lib";
import {
  CfnManagedLoginBranding,
  type IUserPool,
  ManagedLoginVersion,
  OAuthScope,
  UserPoolClient,
  UserPoolClientIdentityProvider,
  UserPoolDomain,
} from "aws-cdk-lib/aws-cognito";
import type { Construct } from "constructs";
import type { ConversationMemoryProps } from "../props.js";

export interface SignInProps extends Pick<ConversationMemoryProps, "identityProviders" | "managedLogin"> {
  readonly userPool: IUserPool;
}

/** Gives the origin of the sign-in page. */
export function addSignInDomain(scope: Construct, domainPrefix: string, props: SignInProps): string {
  return new UserPoolDomain(scope, "Domain", {
    userPool: props.userPool,
    cognitoDomain: { domainPrefix },
    managedLoginVersion: props.managedLogin ? ManagedLoginVersion.NEWER_MANAGED_LOGIN : undefined,
  }).baseUrl();
}

/** `consoleUrls` are where the sign-in page may send a person back to. */
export function addAppClient(scope: Construct, consoleUrls: string[], props: SignInProps): UserPoolClient {
  const { userPool, identityProviders, managedLogin } = props;
  if (identityProviders?.length === 0 || identityProviders?.includes(""))
    throw new Error("identityProviders needs a name, or nobody could sign in.");
  const hasOwnUsers = identityProviders?.includes(UserPoolClientIdentityProvider.COGNITO.name) ?? true;
  const client = new UserPoolClient(scope, "Client", {
    userPool,
    supportedIdentityProviders: identityProviders?.map((name) => UserPoolClientIdentityProvider.custom(name)),
    // `supportedIdentityProviders` limits only the sign-in page. With SRP on, a pool's own user
    // could sign in around it.
    authFlows: { userSrp: hasOwnUsers },
    oAuth: {
      flows: { authorizationCodeGrant: true },
      scopes: [OAuthScope.OPENID, OAuthScope.PROFILE],
      callbackUrls: consoleUrls,
      logoutUrls: consoleUrls,
    },
    preventUserExistenceErrors: true,
    // AppSync accepts a token until it expires, even after a sign-out or a removal from its group.
    idTokenValidity: Duration.minutes(15),
    accessTokenValidity: Duration.minutes(15),
    refreshTokenValidity: Duration.hours(12),
  });
  if (managedLogin) {
    new CfnManagedLoginBranding(scope, "Branding", {
      userPoolId: userPool.userPoolId,
      clientId: client.userPoolClientId,
      useCognitoProvidedValues: true,
    });
  }
  return client;
}

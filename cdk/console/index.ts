import { Fn, RemovalPolicy, Stack } from "aws-cdk-lib";
import type { CfnGraphQLApi, GraphqlApi } from "aws-cdk-lib/aws-appsync";
import {
  Distribution,
  ResponseHeadersPolicy,
  SecurityPolicyProtocol,
  ViewerProtocolPolicy,
} from "aws-cdk-lib/aws-cloudfront";
import { S3BucketOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import type { IUserPool } from "aws-cdk-lib/aws-cognito";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { BlockPublicAccess, Bucket, type CfnBucket } from "aws-cdk-lib/aws-s3";
import { BucketDeployment, CacheControl, Source } from "aws-cdk-lib/aws-s3-deployment";
import { Construct } from "constructs";
import type { ConsoleConfig } from "../../model/console.js";
import { acknowledgeConsoleFindings } from "./findings.js";
import { securityHeaders } from "./headers.js";
import { cannedRepliesOf, checkUserPool, domainOf, signInUrlOf } from "./props.js";
import { addAppClient, addSignInDomain } from "./sign-in.js";
import { groupsOf } from "../groups.js";
import type { Logs } from "../logs.js";
import { packageFile } from "../package-files.js";
import type { ConversationMemoryProps } from "../props.js";

export interface AgentConsoleProps extends ConversationMemoryProps {
  readonly api: GraphqlApi;
  readonly userPool: IUserPool;
  readonly logs: Logs;
  /** The origin of the attachments bucket. */
  readonly filesOrigin: string;
}

/** The agent console: a static site behind CloudFront, which signs people in with Cognito. */
export class AgentConsole extends Construct {
  readonly url: string;
  /** The distribution's own domain name, for a DNS record to point at. */
  readonly dnsTarget: string;

  constructor(scope: Construct, id: string, props: AgentConsoleProps) {
    super(scope, id);
    const { api } = props;
    checkUserPool(props.userPool, Stack.of(this));
    const domain = domainOf(props);
    const cannedReplies = cannedRepliesOf(props);
    const signInUrl = signInUrlOf(props) ?? addSignInDomain(this, this.uniqueName(), props);

    const bucket = new Bucket(this, "Bucket", {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: RemovalPolicy.DESTROY,
      autoDeleteObjects: true,
    });
    // config.json is an asset, which the template only names. The local console reads these instead.
    (bucket.node.defaultChild as CfnBucket).addMetadata("CannedReplies", cannedReplies);

    const { attrRealtimeUrl } = api.node.defaultChild as CfnGraphQLApi;
    const distribution = new Distribution(this, "Distribution", {
      comment: "Agent console",
      domainNames: domain && [domain.name],
      certificate: domain?.certificate,
      minimumProtocolVersion: domain && SecurityPolicyProtocol.TLS_V1_2_2021,
      defaultRootObject: "index.html",
      defaultBehavior: {
        origin: S3BucketOrigin.withOriginAccessControl(bucket),
        viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
        responseHeadersPolicy: new ResponseHeadersPolicy(
          this,
          "Headers",
          securityHeaders(this.uniqueName(), [api.graphqlUrl, attrRealtimeUrl, signInUrl], props.filesOrigin),
        ),
      },
    });
    this.dnsTarget = distribution.distributionDomainName;
    this.url = `https://${domain?.name ?? this.dnsTarget}/`;
    // The CloudFront domain is allowed too, so that agents can sign in before the DNS record
    // exists.
    const urls = domain ? [this.url, `https://${this.dnsTarget}/`] : [this.url];

    const config: ConsoleConfig = {
      graphqlUrl: api.graphqlUrl,
      region: Stack.of(this).region,
      signInUrl,
      clientId: addAppClient(this, urls, props).userPoolClientId,
      groups: groupsOf(props),
      cannedReplies,
    };
    const role = new Role(this, "FilesRole", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    const deployment = new BucketDeployment(this, "Files", {
      destinationBucket: bucket,
      sources: [Source.asset(packageFile("dist", "console")), Source.jsonData("config.json", config)],
      // Every load revalidates, so a release needs no invalidation, nor the wildcard grant that one takes.
      cacheControl: [CacheControl.noCache()],
      role,
      logGroup: props.logs.add(this, "FilesLogs", role),
    });
    acknowledgeConsoleFindings({ bucket, distribution, deployment });
  }

  /**
   * A name that differs between accounts, Regions, stacks and instances. Its variable part is hex,
   * so it cannot contain a word that Cognito reserves.
   */
  private uniqueName(): string {
    const stackUuid = Fn.select(2, Fn.split("/", Stack.of(this).stackId));
    return `console-${stackUuid}-${this.node.addr.slice(-8)}`;
  }
}

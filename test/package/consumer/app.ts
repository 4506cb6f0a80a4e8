import { App, Duration, Stack } from "aws-cdk-lib";
import { ConversationMemory, type ConversationMemoryProps } from "manga-memory/cdk";

const props: ConversationMemoryProps = { retention: { guest: Duration.hours(2) } };
const app = new App({ outdir: "cdk.out" });
new ConversationMemory(new Stack(app, "Shop"), "Memory", props);
app.synth();

// @ts-expect-error A duration is not a number.
export const wrong: ConversationMemoryProps = { retention: { guest: 2 } };

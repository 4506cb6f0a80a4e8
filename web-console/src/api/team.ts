// What agents tell each other: who is here, and their private notes.

import type { Agent, Note } from "../../../model/api.js";
import { request, requestWhileLeaving } from "./amplify.js";
import { openFeed, type FeedListener } from "./feed.js";

export function setPresence(available: boolean): Promise<Agent> {
  return request("setPresence", { available });
}

export function leaveAsAway(): void {
  requestWhileLeaving("setPresence", { available: false });
}

export async function availableAgents(): Promise<Agent[]> {
  return (await request("agents", {})).filter(({ available }) => available);
}

export function listNotes(sessionId: string): Promise<readonly Note[]> {
  return request("notes", { sessionId });
}

export function addNote(sessionId: string, noteId: string, text: string): Promise<Note> {
  return request("addNote", { sessionId, noteId, text });
}

export function watchNotes(sessionId: string, listener: FeedListener<Note>): () => void {
  return openFeed("onNote", { sessionId }, listener);
}

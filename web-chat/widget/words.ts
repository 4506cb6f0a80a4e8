// All that the widget says, in each of its languages.

import { MAX_FILE_BYTES, MAX_FILES_PER_TURN } from "../../model/attachments.js";
import { MAX_MESSAGE_LENGTH } from "../protocol.js";

const MEGABYTES = MAX_FILE_BYTES / 2 ** 20;
const LAST_COUNTED_PLACE = 100;

const ENGLISH = {
  lang: "en",
  heading: "Chat with us",
  greeting: "Hello! How can we help?",
  open: "Open chat",
  openUnread: (count: number) => `Open chat, ${count} unread`,
  close: "Close chat",
  conversation: "Conversation",
  latest: "Latest messages",
  you: "You",
  bot: "Assistant",
  agent: "Support",
  botIsHere: "Automated assistant",
  thinking: "The assistant is writing",
  message: "Message",
  placeholder: "Write a message",
  send: "Send",
  attach: "Attach a file",
  remove: (name: string) => `Remove ${name}`,
  enlarge: (name: string) => `Open ${name} at full size`,
  download: (name: string) => `Download ${name}`,
  file: "File",
  image: "Image",
  fileMissing: "Not available",
  closePicture: "Close picture",
  helpful: "Helpful",
  unhelpful: "Not helpful",
  retry: "Try again",
  discard: "Delete",
  redacted: "This message was removed.",
  partial: "This reply was cut off.",
  unsent: "Not sent.",
  unanswered: "We couldn’t answer just now.",
  refused: "This message can’t be sent.",
  blocked: "The assistant can’t help with that.",
  waiting: "Waiting for a person",
  place: (position: number) =>
    position === 1
      ? "You’re next in line."
      : position > LAST_COUNTED_PLACE
        ? `More than ${LAST_COUNTED_PLACE} people are ahead of you.`
        : `You’re number ${position} in line.`,
  inLine: "You’re in line.",
  nobodyThere: "Nobody is online right now. You can leave a message here.",
  stopWaiting: "Stop waiting",
  talkingTo: (name: string) => `You’re talking to ${name}`,
  joined: (name: string) => `${name} has joined the chat.`,
  requeued: "The person helping you had to leave. We’re finding someone else.",
  agentLeft: "The person helping you has left. The assistant is here if you need more.",
  rateQuestion: "How did we do?",
  rateScale: "1 is poor, and 5 is great.",
  rateComment: "Comment (optional)",
  rateSend: "Send rating",
  rateDecline: "No, thanks",
  rated: "Thank you for your rating.",
  nobodyCame: "Sorry, nobody could join. The assistant is still here.",
  ended: "That conversation has ended. Send a message to start a new one.",
  forgetful: "The assistant may not remember your earlier messages.",
  offline: "Connection lost. Reconnecting…",
  tooLong: `That message is too long. Keep it under ${MAX_MESSAGE_LENGTH.toLocaleString("en")} characters.`,
  tooManyFiles: `You can attach up to ${MAX_FILES_PER_TURN} files.`,
  fileTooLarge: `That file is too large. The limit is ${MEGABYTES} MB.`,
  emptyFile: "That file is empty.",
  failed: "That didn’t work. Please try again.",
};

export type Words = typeof ENGLISH;

const JAPANESE: Words = {
  lang: "ja",
  heading: "チャットで相談",
  greeting: "こんにちは。ご用件をお聞かせください。",
  open: "チャットを開く",
  openUnread: (count) => `チャットを開く（未読${count}件）`,
  close: "チャットを閉じる",
  conversation: "会話",
  latest: "最新のメッセージへ",
  you: "あなた",
  bot: "アシスタント",
  agent: "担当者",
  botIsHere: "自動応答アシスタント",
  thinking: "アシスタントが入力中です",
  message: "メッセージ",
  placeholder: "メッセージを入力",
  send: "送信",
  attach: "ファイルを添付",
  remove: (name) => `${name}を取り消す`,
  enlarge: (name) => `${name}を拡大する`,
  download: (name) => `${name}をダウンロード`,
  file: "ファイル",
  image: "画像",
  fileMissing: "表示できません",
  closePicture: "画像を閉じる",
  helpful: "役に立った",
  unhelpful: "役に立たなかった",
  retry: "再試行",
  discard: "削除",
  redacted: "このメッセージは削除されました。",
  partial: "この返信は途中で終了しました。",
  unsent: "送信できませんでした。",
  unanswered: "ただいま回答できませんでした。",
  refused: "このメッセージは送信できません。",
  blocked: "この内容にはお答えできません。",
  waiting: "担当者におつなぎしています",
  place: (position) =>
    position === 1
      ? "次にご案内します。"
      : position > LAST_COUNTED_PLACE
        ? `${LAST_COUNTED_PLACE}人以上の方がお待ちです。`
        : `${position}番目にご案内します。`,
  inLine: "順番にご案内します。",
  nobodyThere: "ただいま担当者が不在です。メッセージを残していただけます。",
  stopWaiting: "待つのをやめる",
  talkingTo: (name) => `${name}が対応中です`,
  joined: (name) => `${name}が参加しました。`,
  requeued: "担当者が退席しました。別の担当者におつなぎします。",
  agentLeft: "担当者の対応が終了しました。引き続きアシスタントがお答えします。",
  rateQuestion: "担当者の対応はいかがでしたか？",
  rateScale: "1が不満、5が満足です。",
  rateComment: "コメント（任意）",
  rateSend: "評価を送信",
  rateDecline: "回答しない",
  rated: "評価をいただき、ありがとうございました。",
  nobodyCame: "申し訳ありません。担当者におつなぎできませんでした。引き続きアシスタントがお答えします。",
  ended: "この会話は終了しました。メッセージを送ると新しい会話が始まります。",
  forgetful: "アシスタントがこれまでの内容を参照できない場合があります。",
  offline: "接続が切れました。再接続しています…",
  tooLong: `メッセージが長すぎます。${MAX_MESSAGE_LENGTH.toLocaleString("ja")}文字以内で入力してください。`,
  tooManyFiles: `添付できるファイルは${MAX_FILES_PER_TURN}件までです。`,
  fileTooLarge: `ファイルが大きすぎます。上限は${MEGABYTES}MBです。`,
  emptyFile: "ファイルが空です。",
  failed: "処理できませんでした。もう一度お試しください。",
};

export function wordsFor(language: string): Words {
  return /^ja\b/i.test(language) ? JAPANESE : ENGLISH;
}

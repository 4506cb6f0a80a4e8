// Small files that are whole, padded with noise to any size.

import { randomBytes } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";

const file = (mediaType: string, name: string, ...pieces: (string | Buffer)[]) => ({
  bytes: Buffer.concat(
    pieces.map((piece) => (typeof piece === "string" ? Buffer.from(piece, "latin1") : piece)),
  ),
  mediaType,
  name,
});
const hex = (digits: string) => Buffer.from(digits, "hex");
const word = (value: number) => hex(value.toString(16).padStart(8, "0"));

function chunk(type: string, data = Buffer.alloc(0)) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

export const png = (size = 100, height = 1) =>
  file(
    "image/png",
    "cover.png",
    "\x89PNG\r\n\x1a\n",
    chunk("IHDR", Buffer.concat([word(1), word(height), hex("0800000000")])),
    chunk("IDAT", randomBytes(size - 57)),
    chunk("IEND"),
  );
export const jpeg = () =>
  file(
    "image/jpeg",
    "cover.jpg",
    hex("ffd8ffe00004ffd9ffc0000b080002000301011100ffda0002"),
    randomBytes(30).toString("hex"),
    hex("ffd9"),
  );
export const gif = (frames = 1) =>
  file(
    "image/gif",
    "cover.gif",
    "GIF89a",
    hex(`02000300000000${"2c00000000020003000002024c0100".repeat(frames)}3b`),
  );
export const webp = () =>
  file("image/webp", "cover.webp", "RIFF", hex("16000000"), "WEBPVP8X", hex("0a00000000000000010000020000"));
export const pdfWith = (...body: (string | Buffer)[]) =>
  file("application/pdf", "invoice.pdf", "%PDF-1.7\n", ...body, "\n%%EOF");
export const pdf = (name = "invoice.pdf", size = 100) => ({
  ...pdfWith("/BaseFont ", randomBytes(size - 25)),
  name,
});
export const firstHalf = <File extends { bytes: Buffer }>(whole: File): File => ({
  ...whole,
  bytes: whole.bytes.subarray(0, whole.bytes.length / 2),
});
export const pages = (count: number) => "<</Type/Pages>>" + "<< /Type /Page/Parent 1 0 R >>".repeat(count);
export const packed = (objects: string) => [
  "<</Type/ObjStm/Filter/FlateDecode>>\nstream\r\n",
  deflateSync(objects),
  "\nendstream\n",
];

export const base64 = ({ bytes }: { bytes: Uint8Array }) => Buffer.from(bytes).toString("base64");
export const dataUrl = (given: { bytes: Uint8Array; mediaType: string }) =>
  `data:${given.mediaType};base64,${base64(given)}`;

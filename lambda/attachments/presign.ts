import { GetObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import type { Download, FileInput, Upload } from "../../model/api.js";
import { IMAGE_TYPES, type StoredAttachment, UNKNOWN_TYPE } from "../../model/attachments.js";
import { BUCKET, s3 } from "./bucket.js";
import { dispositionOf } from "./disposition.js";

/** Shorter than an erasure's wait for its last sweep, so that no upload can start after that. */
const UPLOAD_SECONDS = 60;
const DOWNLOAD_SECONDS = 300;

const CHECKSUM_HEADER = "x-amz-checksum-sha256";

/** The size and the hash are signed, so S3 takes these bytes and no others. */
export async function presignUpload(key: string, { id, size }: FileInput): Promise<Upload> {
  const checksum = Buffer.from(id, "hex").toString("base64");
  const put = new PutObjectCommand({
    Bucket: BUCKET,
    Key: key,
    ContentLength: size,
    ChecksumSHA256: checksum,
  });
  const url = await getSignedUrl(s3, put, {
    expiresIn: UPLOAD_SECONDS,
    signableHeaders: new Set(["content-length"]),
    unhoistableHeaders: new Set([CHECKSUM_HEADER]),
  });
  return { id, url, headers: [{ name: CHECKSUM_HEADER, value: checksum }] };
}

/**
 * The response's headers are signed into the URL. An <img> still shows an image, but a browser that
 * opens the URL saves the file instead of displaying it.
 */
export async function presignDownload(
  key: string,
  file: StoredAttachment,
): Promise<Pick<Download, "url" | "expiresAt">> {
  const signingDate = new Date(Math.floor(Date.now() / 1000) * 1000);
  const get = new GetObjectCommand({
    Bucket: BUCKET,
    Key: key,
    ResponseContentType: IMAGE_TYPES.includes(file.mediaType) ? file.mediaType : UNKNOWN_TYPE,
    ResponseContentDisposition: dispositionOf(file),
    // A copy in a browser's cache would outlive an erasure.
    ResponseCacheControl: "no-store",
  });
  return {
    url: await getSignedUrl(s3, get, { expiresIn: DOWNLOAD_SECONDS, signingDate }),
    expiresAt: new Date(signingDate.getTime() + DOWNLOAD_SECONDS * 1000).toISOString(),
  };
}

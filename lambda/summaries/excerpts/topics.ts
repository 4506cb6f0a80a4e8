// What sort of detail a passage gives. Two passages can give the same sort with no word in common,
// as "My address is 418 Alder Road" and "I live in Otley" do.

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), "iu");

/** The words that speak of a detail, whether or not they give it. */
const MENTIONS = {
  address: anyOf(
    /(?<!e-?mail )\baddress\b|\b(?:post ?code|postal code|zip|moved|moving|relocat\w+|home|house|my (?:\S+ )?(?:place|flat|office))\b/,
    /\b(?:live|living|staying|based|reside) (?:now )?(?:at|in|on|near|with)\b|\b(?:i['’]m|i am|we are) (?:now )?(?:at|in)\b/,
    /\b(?:send|sent|ship|deliver|post|forward|bring)\w* (?:\w+ ){0,3}(?:to|at) /,
    /\bwhere (?:\w+ ){1,4}(?:send|sent|ship|deliver|live)/,
    /住所|住ん|住まい|在住|[届り送宛]け?先|郵便番号|引っ?越|転居|に移り|自宅|実家|[にへ](?:送っ|届け|配送|配達|発送)/,
  ),
  phone: anyOf(
    /\b(?:(?:tele|cell)?phone|mobile|cell|landline|(?:my|new) number|(?:call|ring|text|reach|contact) me)\b/,
    /電話|携帯|連絡先/,
  ),
  email: /\be-?mail\b|メール|メアド|アドレス|連絡先/i,
  name: anyOf(
    /\b(?:(?:sur|nick|user)?name|call me|go by|known as|recipient|(?:it|booking|order) under)\b/,
    /名前|氏名|名義|宛名|[名苗]字|姓|と申し|と(?:言い|いい)ます|と呼んで/,
  ),
  payment: /\b(?:pay|paying|payment|card|paypal|cash|bank transfer)\b|支払|払い|カード|現金|振り?込|代引/i,
  delivery: /\b(?:shipping|delivery|postage|pick (?:\w+ )?up|collect\w*)\b|配送方法|便で|受け?取/i,
  code: /\b(?:code|coupon|voucher|promo)\b|コード|クーポン/i,
  date: /\b(?:date|born|birthday|deadline|fortnight|christmas|easter|days|weeks)\b|日付|日程|日にち|誕生日|生まれ/i,
  size: /\b(?:size|small|medium|large|x+[sl])\b|サイズ/i,
  colour: anyOf(
    /\b(?:colou?r|black|white|red|blue|green|yellow|pink|purple|brown|gr[ae]y|navy|beige)\b/,
    /色|(?<!\p{sc=Han})[黒白赤青緑紺紫](?!\p{sc=Han})/u,
  ),
};

const NUMBER_WORD =
  /two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif)ty/.source;
const MONTH =
  /jan(?:uary)?|feb(?:ruary)?|march|april|june|july|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?/
    .source;

/**
 * What each topic's values look like. A match is removed before the next pattern is tried, so the 4
 * of "March 4" is not also a quantity.
 */
const FORMS = {
  email: /[\w.+-]@[\w-]+\.[\w.]+/,
  phone: anyOf(
    /(?<![\w-]|\d\.)(?!\d\d\.\d\d\.\d{4}\b)\+?\(?\d{2,5}\)?[ .-](?:\d{2,5}[ .-]){0,2}\d{4,8}(?![\w-])/,
    /\b0\d{9,10}\b|\+\d{8,15}\b|\b0\d(?:[ .]\d\d){4}\b/,
  ),
  address: anyOf(
    /(?:\d+ )?(?:\b\w+ ){1,2}(?:road|rd|street|st|avenue|ave|lane|boulevard|blvd|cottage|terrace|crescent)\b/,
    /\b\d+ (?:\w+ ){1,2}(?:drive|way|close|court|place|square)\b|\b(?:flat|apt|apartment|suite|po box) \d+/,
    /\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|〒[\d-]*|丁目|番地/u,
    /\p{sc=Han}{1,4}[都道府県市区郡]\p{sc=Han}{1,6}[市区町村][\p{sc=Han}\d-]*|\p{sc=Han}[市区町村]\p{sc=Han}{0,8}\d[\d-]*/u,
    // A town alone is an address as an answer or a destination. In "港区で探して" it is only where to look.
    /\p{sc=Han}[県市区町村]\p{sc=Han}*(?=です|でお願|まで|[にへ](?!あ)|[。．]?$)/u,
  ),
  date: anyOf(
    new RegExp(`\\b(?:\\d+ )?(?:${MONTH}|may(?= \\d)|(?<=(?:\\d|in|of) )may)\\b(?: \\d+\\b)?`),
    /\b(?:mar|apr|ju[nl])\.? \d+\b|\b\d+ (?:mar|apr|ju[nl])\b|\b(?:mon|tues?|weds?|thu(?:rs?)?|fri)\b/,
    /\b\d\d?\.\d\d?\.\d{4}\b|[一二三四五六七八九十]+[月日]/,
    /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|weekend|(?:next|this) (?:week|month))\b/,
    /\b\d+(?:st|nd|rd|th)\b|\b\d{4}-\d\d-\d\d\b|\b\d+\/\d+(?:\/\d+)?\b/,
    /\d+月(?:\d+日)?|\d+日|.曜|[今本明]日|明後日|あした|あさって|[今来][週月]|[週月]末/,
  ),
  time: anyOf(
    /\b\d+(?::\d\d)? ?[ap]\.?m\b|\b\d+:\d\d\b|\b\w+ o['’"]?clock|\b(?:noon|midnight|half past \w+)\b/,
    /(?<!good )\b(?:morning|afternoon|evening|tonight)\b|\d+時(?:\d+分)?|午[前後]|正午|夕方|[朝夜]/,
  ),
  money: /[$£€¥] ?\d[\d,.]*|\d[\d,.]* ?(?:dollars|bucks|pounds|euros|yen|[万千]?円)/,
  quantity: anyOf(
    new RegExp(`\\b(?:${NUMBER_WORD}|dozen|a (?:single|couple|pair))\\b`),
    /\b(?:just|only|need|want|take|send|order|for|me) one\b|\bone (?:is|will|cop\w+|please)/,
    /(?<![\w.-]|(?:volume|vol\.|chapter|page) )\d{1,3}(?![\w巻話-]|\.\d)/,
    /[一二三四五六七八九十][つ人名個冊枚本部点台泊]|ひと[つり]|ふた[つり]|みっつ/,
  ),
};

/** Capitals tell "I'm Aiko" from "I'm waiting". */
const INTRODUCTION =
  /\b(?:I['’]m|I am|[Tt]his is|[Ii]t['’]s) \p{Lu}\p{Ll}|^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)? (?:here|speaking)\b|^(?:私|僕|わたし)は\p{sc=Han}{2,5}です/u;

/** Names and nothing else, as in an answer: a person or a place, there is no telling which. */
const BARE_NAME =
  /^(?:(?:It['’]s|It is) )?(?:\p{Lu}\p{Ll}+,? ){1,4}\p{Lu}\p{Ll}+\.?$|^(?:\p{sc=Han}{2,6}|[\p{sc=Katakana}ー・ ]{2,12})です。?$/u;

const CHOICE = anyOf(
  /\b(?:i(?:['’]ll| will) (?:take|have|get)|go (?:with|for)|prefer|choose|give me|(?:want|i['’]d like|would like) the)\b/,
  /^i (?:want|need|would like) (?!to\b|help)|^(?:please )?(?:reserve|order|book) (?!is\b|id\b|number|#)|^(?:\w+,? ){1,3}please\.?$/,
  /^[^、，]{1,12}[をで]お願い|にします|(?<!ところ)(?:にして(?:ください|下さい)|がいいです)|の方[がでを]|を(?:ください|下さい)|が欲しい/,
);

/** Ids are told apart by their shape: A-7731 and B-10442 are both `a-9`. */
const ID = /\b(?=[a-z_-]{0,12}\d)(?=[\w-]{4})(?:[a-z][\w-]*|\d{4}[\w-]*)/gi;

const shapeOf = (id: string): string =>
  id
    .replace(/[a-z]+/gi, "a")
    .replace(/\d+/g, "9")
    .replace(/(?:a9|9a){2,}.*/, "a9");

export type Topic = keyof typeof MENTIONS | keyof typeof FORMS | "choice" | `id ${string}`;

/** A customer has one of each, so whoever else gives one may be repeating the customer's. */
export const PERSONAL: readonly Topic[] = ["address", "phone", "email", "name"];

export interface Topics {
  readonly all: ReadonlySet<Topic>;
  /** Whether a value was recognised by its form. */
  readonly hasValue: boolean;
}

const FORM_PATTERNS = Object.entries(FORMS).map(
  ([topic, form]) => [topic as Topic, new RegExp(form, "giu")] as const,
);

/** Japanese keyboards give several marks for the hyphen in a number. */
const HYPHEN = /(?<=\w)[‐-―−ー](?=\d)/g;

export function topicsOf(passage: string): Topics {
  const text = passage.normalize("NFKC").replace(HYPHEN, "-");
  const all = new Set<Topic>();
  let rest = text;
  for (const [topic, form] of FORM_PATTERNS) {
    const without = rest.replace(form, "|");
    if (without !== rest) all.add(topic);
    rest = without;
  }
  for (const [id] of rest.matchAll(ID)) all.add(`id ${shapeOf(id)}`);
  const hasValue = all.size > 0;

  for (const [topic, mention] of Object.entries(MENTIONS)) if (mention.test(text)) all.add(topic as Topic);
  if (INTRODUCTION.test(text)) all.add("name");
  if (!hasValue && BARE_NAME.test(text)) all.add("name").add("address");
  if (CHOICE.test(text) || all.has("delivery") || all.has("payment")) all.add("choice");
  return { all, hasValue };
}

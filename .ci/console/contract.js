// Reads the contract's descriptors as JSON, and writes contract.d.ts: its messages and routes as REST spells them.
import { json } from "node:stream/consumers";

/** The numbers by which descriptor.proto's source locations name a file's messages, and a message's parts. */
const [MESSAGES, FIELDS, NESTED] = [4, 2, 3];
const NUMBERS = new Set(["TYPE_INT32", "TYPE_UINT32", "TYPE_DOUBLE", "TYPE_FLOAT"]);

/** In proto3 any message may be absent. The contract's comments say which ones can be. */
const MAY_BE_ABSENT = /absent|not set|unless|only|has it|in the state|where it shows/i;

const files = (await json(process.stdin)).file.filter((file) => file.package === "heddle.v1");

function typeOf({ type, typeName }) {
  if (typeName?.startsWith(".heddle.v1.")) {
    return typeName.replace(".heddle.v1.", "Api.");
  }
  if (typeName === ".google.protobuf.Empty" || typeName === ".google.api.HttpBody") {
    return "unknown";
  }
  // A 64-bit number, a time, a duration and a field mask are all strings.
  return type === "TYPE_BOOL" ? "boolean" : NUMBERS.has(type) ? "number" : "string";
}

function field(each, message, comment) {
  const entry = message.nestedType?.find((type) => type.options?.mapEntry && each.typeName?.endsWith(`.${type.name}`));
  if (entry) {
    return `${each.jsonName}: Record<string, ${typeOf(entry.field[1])} | undefined>;`;
  }
  if (each.label === "LABEL_REPEATED") {
    return `${each.jsonName}: ${typeOf(each)}[];`;
  }
  const optional = each.oneofIndex !== undefined || (each.type === "TYPE_MESSAGE" && MAY_BE_ABSENT.test(comment));
  return `${each.jsonName}${optional ? "?" : ""}: ${typeOf(each)};`;
}

const enumeration = ({ name, value }) => `type ${name} = ${value.map((each) => `"${each.name}"`).join(" | ")};`;

function declare(message, path, comments) {
  const fields = (message.field ?? []).flatMap((each, i) => {
    const comment = comments.get([...path, FIELDS, i].join()) ?? "";
    return [`/**${comment.replaceAll("*/", "* /").trimEnd()} */`, field(each, message, comment)];
  });
  const nested = (message.nestedType ?? []).flatMap((type, i) => declare(type, [...path, NESTED, i], comments));
  const inner = [...(message.enumType ?? []).map(enumeration), ...nested];
  return [`interface ${message.name} {`, ...fields, "}", `namespace ${message.name} {`, ...inner, "}"];
}

function declarations(file) {
  const comments = new Map(file.sourceCodeInfo.location.map((each) => [each.path?.join(), each.leadingComments]));
  const messages = (file.messageType ?? []).flatMap((message, i) => declare(message, [MESSAGES, i], comments));
  return [...(file.enumType ?? []).map(enumeration), ...messages];
}

/** A type that gives the request, body and answer of a path. Longer paths come first, as `${string}` spans slashes. */
function routes(name, verb) {
  const branches = files
    .flatMap((file) => file.service ?? [])
    .flatMap((service) => service.method)
    .map((method) => ({ method, http: method.options["[google.api.http]"] }))
    .filter(({ http }) => http[verb])
    .map(({ method, http }) => {
      const path = http[verb].replace("/v1/", "").replace(/\{[\w.]+=|\}/g, "");
      const [request, answer] = [method.inputType, method.outputType].map((typeName) => typeOf({ typeName }));
      const member = http.body?.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
      const body = !member ? "never" : member === "*" ? request : `NonNullable<${request}["${member}"]>`;
      return { path, call: `{ request: ${request}; body: ${body}; answer: ${answer} }` };
    })
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ path, call }) => `Path extends \`${path.replaceAll("*", `\${string}`)}\` ? ${call} :`);
  return [`type ${name}<Path> =`, ...branches, "{ request: never; body: never; answer: never };"];
}

const methods = files.flatMap((file) => file.service ?? []).flatMap((service) => service.method);
const lines = [
  ...files.flatMap(declarations),
  ...routes("Get", "get"),
  ...routes("Post", "post"),
  ...routes("Delete", "delete"),
  enumeration({ name: "Method", value: methods }),
];
console.log(["declare namespace Api {", ...lines, "}"].join("\n"));

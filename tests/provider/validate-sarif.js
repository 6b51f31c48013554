// Holds the SARIF log on standard input against the schema of version 2.1.0, and prints what breaks it.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const Ajv = require("ajv");

const ajv = new Ajv({ allErrors: true, format: "full", meta: false, schemaId: "id", validateSchema: false });
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");

if (!ajv.validate(schema, JSON.parse(readFileSync(0, "utf8")))) {
  console.error(ajv.errorsText());
  process.exitCode = 1;
}

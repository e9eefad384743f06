// Reads a JSON array of texts, and prints how many tokens they have in all under o200k_base.
import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

console.log(JSON.parse(readFileSync(0, "utf8")).reduce((sum, text) => sum + countTokens(text), 0));

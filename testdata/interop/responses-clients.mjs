// Drives /v1/responses with npm's openai and @openai/agents, and prints each final answer.
// Usage: node responses-clients.mjs BASE_URL TOKEN < prompt
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Agent, OpenAIResponsesModel, programmaticToolCallingTool, run, setTracingDisabled, tool } from "@openai/agents";
import OpenAI from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import { z } from "zod";

setTracingDisabled(true);
const [baseURL, apiKey] = process.argv.slice(2);
const prompt = readFileSync(0, "utf8");
const client = new OpenAI({ baseURL, apiKey });
const ticket = ({ n }) => ({ state: `open ${n}` });

async function withOpenAI(stream, store) {
  const tools = [
    { type: "programmatic_tool_calling" },
    { type: "function", name: "ticket", parameters: { type: "object" }, strict: false, allowed_callers: ["programmatic"] },
  ];
  let request = { model: "m", tools, store, input: [{ role: "user", content: prompt }] };
  for (;;) {
    let streamed = "";
    const response = stream
      ? await client.responses.stream(request).on("response.output_text.delta", event => (streamed += event.delta)).finalResponse()
      : await client.responses.create(request);
    const outputs = response.output
      .filter(item => item.type === "function_call")
      .map(({ call_id, caller, arguments: args }) => ({
        type: "function_call_output", call_id, caller, output: JSON.stringify(ticket(JSON.parse(args))),
      }));
    if (outputs.length === 0) {
      if (stream) assert.equal(streamed, response.output_text);
      if (store) assert.equal((await client.responses.retrieve(response.id)).output_text, response.output_text);
      return response.output_text;
    }
    request = store
      ? { ...request, previous_response_id: response.id, input: outputs }
      : { ...request, input: [...request.input, ...toResponseInputItems(response.output), ...outputs] };
  }
}

async function withAgents(stream, store) {
  const agent = new Agent({
    name: "desk",
    model: new OpenAIResponsesModel(client, "m"),
    modelSettings: { store },
    tools: [
      programmaticToolCallingTool(),
      tool({
        name: "ticket",
        description: "Look a ticket up.",
        parameters: z.object({ n: z.number() }),
        outputSchema: z.object({ state: z.string() }),
        allowedCallers: ["programmatic"],
        execute: ticket,
      }),
    ],
  });
  const result = await run(agent, prompt, { stream });
  if (stream) {
    const streamed = await Array.fromAsync(result.toTextStream());
    await result.completed;
    assert.equal(streamed.join(""), result.finalOutput);
  }
  return result.finalOutput;
}

for (const converse of [withOpenAI, withAgents]) {
  for (const stream of [false, true]) {
    for (const store of [false, true]) console.log(await converse(stream, store));
  }
}

// Drives the gateway with the TypeScript SDK's clients. sdk-client.txtar starts the servers and runs this.
import assert from "node:assert/strict";
import { after, before, suite, test } from "node:test";
import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const info = { name: "interop", version: "1" };
const capabilities = { elicitation: { form: {} } };
const answer = async () => ({ action: "accept", content: { name: "a test user" } });

const sdks = {
  "SDK 1, 2025-11-25": {
    Stdio: StdioV1,
    Http: HttpV1,
    newClient() {
      const client = new ClientV1(info, { capabilities });
      client.setRequestHandler(ElicitRequestSchema, answer);
      return client;
    },
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  "SDK 2, 2026-07-28": {
    Stdio: StdioV2,
    Http: v2.StreamableHTTPClientTransport,
    newClient() {
      const client = new v2.Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
      client.setRequestHandler("elicitation/create", answer);
      return client;
    },
    call: (client, params, options) => client.callTool(params, options),
  },
};

const transports = {
  stdio: sdk => new sdk.Stdio({ command: "codemode", args: ["serve", "--config", "mcp.json", "--hand-off", "3s"], stderr: "ignore" }),
  HTTP: sdk => new sdk.Http(new URL(process.env.GATEWAY_URL), {
    requestInit: { headers: { Authorization: `Bearer ${process.env.CODEMODE_TOKEN}` } },
  }),
};
const upstreams = ["stdio", "http", "sse"];
const textOf = result => result.content.filter(block => block.type === "text").map(block => block.text).join("");

function exercise(sdk, transport) {
  const client = sdk.newClient();
  const call = (name, args, options) => sdk.call(client, { name, arguments: args }, options);
  // Does what a model is told to do when a run is handed off.
  async function execute(code, options) {
    let result = await call("execute", { code }, options), id;
    while ((id = textOf(result).match(/still running.*"wait":"(\w+)"/)?.[1])) result = await call("execute", { wait: id }, options);
    return result;
  }

  before(async () => {
    await client.connect(transport(sdk));
    await execute(upstreams.map(server => `await tools.${server}.echo({message: "ready?"});`).join("\n"));
  });
  after(() => client.close());

  test("the list is small, and has the direct tool", async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map(tool => tool.name), ["execute", "get-structured-content", "search"]);
    assert.ok(JSON.stringify([tools[0], tools[2]]).length < 3200);
    const weather = await call("get-structured-content", { location: "Chicago" });
    assert.equal(typeof weather.structuredContent.temperature, "number");
  });

  test("search gives declarations", async () => {
    assert.match(textOf(await call("search", { query: "sum of two numbers" })), /get.sum.*\(/);
  });

  test("a failure is a result", async () => {
    const result = await execute(`await tools.stdio.get_summ({a: 1, b: 2})`);
    assert.equal(result.isError, true);
    assert.match(textOf(result), /get.sum\b/);
  });

  test("an image arrives as an image", async () => {
    const result = await execute(`image((await tools.sse.get_tiny_image()).find(block => block.type === "image"))`);
    const { mimeType, data } = result.content.find(block => block.type === "image");
    assert.equal(mimeType, "image/png");
    assert.equal(Buffer.from(data, "base64").toString("latin1", 1, 4), "PNG");
  });

  test("a long run is handed off and picked up", async () => {
    const first = await call("execute", { code: `await new Promise(done => setTimeout(done, 3500)); return "late"` });
    const [, id] = textOf(first).match(/"wait":"(\w+)"/);
    let last;
    do last = textOf(await call("execute", { wait: id })); while (last.includes("still running"));
    assert.equal(last, "late");
  });

  test("a cancelled run's writes are in a later result", async () => {
    const controller = new AbortController();
    const code = `await tools.stdio.toggle_subscriber_updates(); await tools.stdio.toggle_subscriber_updates();
      await tools.stdio.trigger_long_running_operation({duration: 60, steps: 600})`;
    const onprogress = ({ message }) => message.includes("of 600") && controller.abort();
    await assert.rejects(execute(code, { signal: controller.signal, onprogress }));
    // Over HTTP the cancellation and the next call travel on different connections.
    let text = "";
    for (let tries = 0; tries < 100 && !text.includes("cancelled"); tries++) text = textOf(await execute("return 1"));
    assert.match(text, /cancelled[^]*toggle.subscriber.updates/);
  });

  for (const server of upstreams) {
    test(`calls and progress, with ${server} behind`, async () => {
      const messages = [];
      const result = await execute(
        `await tools.${server}.trigger_long_running_operation({duration: 0.4, steps: 4});
        return Promise.all([1, 2].map(a => tools.${server}.get_sum({a, b: 40})))`,
        { onprogress: ({ message }) => messages.push(message) },
      );
      assert.deepEqual(JSON.parse(textOf(result)), ["The sum of 1 and 40 is 41.", "The sum of 2 and 40 is 42."]);
      assert.match(messages.join(), /\d of 4/);
    });

    test(`a question, with ${server} behind`, async () => {
      assert.match(textOf(await execute(`return tools.${server}.trigger_elicitation_request()`)), /Name: a test user/);
    });
  }
}

for (const [sdkName, sdk] of Object.entries(sdks))
  for (const [transportName, transport] of Object.entries(transports))
    suite(`${sdkName}, ${transportName}`, () => exercise(sdk, transport));

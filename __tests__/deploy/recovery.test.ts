import { MYSQL, deletedIds, deployedValues, removals } from "../support/deployed";
import type { Deployment } from "../support/deployment";
import { configWith } from "../support/synth";
import { useSandbox } from "../support/use-sandbox";

// Each test takes the deployment one step further, as docs/operations.md does.
const sandbox = useSandbox();
const { azure, cluster } = sandbox;
const first = { first: { time: "2026-12-24T10:00:00Z" } };
const both = { ...first, second: { time: "2026-12-25T03:00:00+01:00", from: "first" } };

let deployment: Deployment;
const deploy = async (database: object) => (await deployment.synth(configWith({ database }))).apply();
const planWith = async (database: object) => (await deployment.fork(configWith({ database }))).plan();
const serverNames = () => azure.list(MYSQL).map(({ name }) => name.replace(/^acme-ml-\w+-?/, "") || "original");

/** The server that W&B is pointed at, and whether its Secret opens that server. */
async function application() {
  const { global } = (await deployedValues(sandbox)) as { global: { mysql: { host: string }; pod: object } };
  const server = azure.list(MYSQL).find(({ properties }) => properties.fullyQualifiedDomainName === global.mysql.host)!;
  const { MYSQL_PASSWORD: password } = await cluster.secret("wandb", "wandb-ext-mysql");
  return { server, password, signsIn: password === azure.mysqlPassword(server.id), podTemplate: global.pod };
}

beforeAll(async () => {
  deployment = await sandbox.deployment(configWith());
  await deployment.apply();
});

test("one edit changes the password on the server and in the Secret, and restarts the pods", async () => {
  const before = await application();
  await deploy({ passwordVersion: 2 });
  const after = await application();
  expect(after).toMatchObject({ signsIn: true, server: { id: before.server.id } });
  expect(after.password).not.toBe(before.password);
  expect(after.podTemplate).not.toEqual(before.podTemplate);
  expect(deletedIds(sandbox)).toEqual([]);
});

test("a downgrade of MySQL stops the plan", async () => {
  await expect(planWith({ passwordVersion: 2, version: "8.0" })).rejects.toThrow(/created as 8\.4 and cannot be/);
});

test("a restore is a new server that holds the database, while W&B stays on the old one", async () => {
  const before = await application();
  await deploy({ passwordVersion: 2, restores: first });
  expect(serverNames()).toEqual(["original", "first"]);
  const restored = azure.one(MYSQL, /first$/);
  expect(restored.properties).toMatchObject({
    createMode: "PointInTimeRestore",
    sourceServerResourceId: before.server.id,
  });
  expect(azure.get(`${restored.id}/databases/wandb_local`)).toBeDefined();
  expect(await application()).toMatchObject({ server: { id: before.server.id }, password: before.password });
});

test("deleting a restore from the file stops the plan", async () => {
  await expect(planWith({ passwordVersion: 2 })).rejects.toThrow(/restores_must_stay_listed/);
});

test("a switch points W&B at the restore with a password that works there, and keeps the old server", async () => {
  await deploy({ passwordVersion: 2, restores: first, active: "first" });
  expect(await application()).toMatchObject({ signsIn: true, server: { name: expect.stringMatching(/first$/) } });
  expect(serverNames()).toEqual(["original", "first"]);
});

test("retiring deletes the old server alone, and the next plan is empty", async () => {
  await deploy({ passwordVersion: 2, restores: first, active: "first", retired: ["original"] });
  expect(serverNames()).toEqual(["first"]);
  expect((await application()).signsIn).toBe(true);
  expect((await deployment.plan()).changes).toEqual({});
});

test("a second restore reads the first one's backups and leaves it alone", async () => {
  const database = { passwordVersion: 2, restores: both, active: "first", retired: ["original"] };
  await deploy(database);
  expect(serverNames()).toEqual(["first", "second"]);
  expect(azure.one(MYSQL, /second$/).properties.sourceServerResourceId).toBe(azure.one(MYSQL, /first$/).id);
  expect(removals(await planWith({ ...database, active: "second" }))).toEqual(["random_password.database_password"]);
});

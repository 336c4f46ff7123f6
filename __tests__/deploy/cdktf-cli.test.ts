import { BUNDLED_CONFIG } from "../support/bundled-config";
import { useSandbox } from "../support/use-sandbox";

const sandbox = useSandbox();

afterEach(() => expect(sandbox.azure.list()).toEqual([]));

test("a deploy that fails after a long plan always shows Terraform's reason", async () => {
  const deployment = await sandbox.deployment({ ...BUNDLED_CONFIG, cluster: { vmSize: "Standard_E8s_v99" } });
  // The CLI's own terminal loses the error about every other time.
  for (let run = 0; run < 3; run++) {
    const { code, output } = await (await deployment.cdktf(["deploy", "--auto-approve"])).done;
    expect(code).toBe(1);
    expect(output).toMatch(
      /Plan: \d\d+ to add[^]*Error: Resource postcondition failed[^]*lists no VM size Standard_E8s_v99/,
    );
  }
});

test.each([
  ["missing", undefined, /Missing variable: 'license'.*TF_VAR_license/],
  ["empty", "", /TF_VAR_license is empty/],
])("a licence that is %s is explained", async (_, TF_VAR_license, explanation) => {
  const deployment = await sandbox.deployment(BUNDLED_CONFIG);
  const { code, output } = await (
    await deployment.cdktf(["deploy", "--auto-approve"], { env: { TF_VAR_license } })
  ).done;
  expect(code).toBe(1);
  expect(output).toMatch(explanation);
});

test("dismissing the plan at the prompt creates nothing", async () => {
  const deployment = await sandbox.deployment(BUNDLED_CONFIG);
  const deploy = await deployment.cdktf(["deploy"], { terminal: true });
  await deploy.waitFor(/❯ +Approve/);
  deploy.type("\x1b[B");
  await deploy.waitFor(/❯ +Dismiss/);
  deploy.type("\r");
  await deploy.done;
  expect(deployment.addresses()).toEqual([]);
});

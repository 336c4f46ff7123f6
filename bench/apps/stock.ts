// The same stack as cdktf's template would run it: through ts-node, with each provider imported by its root.
/* eslint-disable no-restricted-imports */
import "@cdktf/provider-azurerm";
import "@cdktf/provider-helm";
import "@cdktf/provider-kubernetes";
import "@cdktf/provider-random";
import "@cdktf/provider-time";
import { App } from "cdktf";
import { WandbStack, loadConfig } from "../../lib";

const app = new App();
const config = loadConfig();
new WandbStack(app, config.name, config);
app.synth();

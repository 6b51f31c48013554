// The settings that the provider and its client share: JSON, in the file named by the first argument.

import { readFileSync } from "node:fs";

/**
 * @typedef {object} Settings
 * @property {string} issuer An https URL on 127.0.0.1, with its port.
 * @property {string} certificate PEM.
 * @property {string} key PEM.
 * @property {string} clientId
 * @property {import("oidc-provider").AccountClaims} account The one user.
 * @property {boolean} claimsInIdToken Whether the ID token repeats what the userinfo endpoint says.
 */

/** @type {Settings} */
export const settings = JSON.parse(readFileSync(process.argv[2], "utf8"));

/** Never requested: the client reads the code from the redirect. */
export const redirectUri = `${settings.issuer}/callback`;

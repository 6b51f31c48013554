// Runs oidc-provider, with its own sign-in and consent pages, until it is killed.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:https";

import Provider from "oidc-provider";

import { redirectUri, settings } from "./settings.js";

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const { account } = settings;

const provider = new Provider(settings.issuer, {
  claims: { openid: ["sub"], email: ["email", "email_verified"], groups: ["groups"] },
  clients: [{ client_id: settings.clientId, redirect_uris: [redirectUri], token_endpoint_auth_method: "none" }],
  conformIdTokenClaims: !settings.claimsInIdToken,
  cookies: { keys: [randomUUID()] },
  findAccount: (_context, id) => (id === account.sub ? { accountId: id, claims: () => account } : undefined),
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
});

const { hostname, port } = new URL(settings.issuer);
createServer({ cert: settings.certificate, key: settings.key }, provider.callback()).listen(Number(port), hostname);

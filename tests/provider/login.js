// Signs in by the authorization-code flow with PKCE, as a browser would, and prints the token response.

import { createHash, randomBytes } from "node:crypto";

import { redirectUri, settings } from "./settings.js";

/** @type {Map<string, string>} */
const cookies = new Map();

/**
 * A GET, or with a form a POST. Redirects are left to the caller.
 *
 * @param {string | URL} url
 * @param {Record<string, string>} [form]
 */
async function request(url, form) {
  const response = await fetch(url, {
    method: form ? "POST" : "GET",
    body: form && new URLSearchParams(form),
    headers: { cookie: [...cookies.values()].join("; ") },
    redirect: "manual",
  });
  if (response.status >= 400) {
    throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  }
  for (const header of response.headers.getSetCookie()) {
    const [cookie] = header.split(";");
    cookies.set(cookie.split("=")[0], cookie);
  }
  return response;
}

/**
 * Follows redirects and submits each page's form, until the provider hands over a code.
 *
 * @param {URL} start
 */
async function authorize(start) {
  let url = start;
  while (!url.href.startsWith(redirectUri)) {
    let response = await request(url);
    if (response.ok) {
      const prompt = /name="prompt" value="(\w+)"/.exec(await response.text())?.[1] ?? "";
      response = await request(url, { prompt, login: settings.account.sub, password: "any" });
    }
    url = new URL(response.headers.get("location") ?? "", url);
  }
  const code = url.searchParams.get("code");
  if (!code) {
    throw new Error(`the provider refused the login: ${url.search}`);
  }
  return code;
}

const discovery = await request(`${settings.issuer}/.well-known/openid-configuration`);
const endpoints = /** @type {Record<string, string>} */ (await discovery.json());
const client = { client_id: settings.clientId, redirect_uri: redirectUri };
const verifier = randomBytes(32).toString("base64url");

const query = new URLSearchParams({
  ...client,
  response_type: "code",
  scope: "openid email groups",
  code_challenge: createHash("sha256").update(verifier).digest("base64url"),
  code_challenge_method: "S256",
});
const code = await authorize(new URL(`${endpoints.authorization_endpoint}?${query}`));

const grant = { ...client, grant_type: "authorization_code", code, code_verifier: verifier };
console.log(await (await request(endpoints.token_endpoint, grant)).text());

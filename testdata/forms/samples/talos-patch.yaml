cluster: {apiServer: {extraArgs: {oidc-username-prefix: "staff:"}}}

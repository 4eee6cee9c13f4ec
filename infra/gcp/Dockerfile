# One image for every function. FUNCTION_TARGET and FUNCTION_SOURCE say which it is to be.
FROM node:26-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY functions functions
COPY shared shared
COPY infra infra
RUN node infra/build/bundle.ts && npm prune --omit=dev --ignore-scripts

FROM node:26-bookworm-slim
# Chromium links against the three libraries, and tini clears up the processes that it leaves. Compass merges with git.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git libexpat1 libnspr4 libnss3 tini \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY infra/gitlab infra/gitlab
ENV NODE_ENV=production XDG_CACHE_HOME=/home/node/.cache NODE_COMPILE_CACHE=/home/node/.cache/node
USER node
# This unpacks the browser and indexes its fonts, so that no cold start has to. It fails if the browser doesn't work.
RUN ["node", "dist/infra/cli/proof.js", "doctor"]
# Compiling the libraries now takes a sixth off a cold start.
RUN ["node", "dist/infra/gcp/compile.js"]
ENTRYPOINT ["tini", "--"]
CMD ["node", "node_modules/.bin/functions-framework"]

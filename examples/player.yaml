# A model profile. The same file works with `meerkat play --challengers` and with `kubectl apply`.
apiVersion: meerkat.bench/v1alpha1
kind: Player
metadata:
  name: sol
spec:
  identity:
    displayName: Sol
    organisation: Example
    modelPage: https://example.com
    openSource: false
  model:
    provider: openai-compatible
    baseUrl: http://127.0.0.1:8000/v1
    name: sol-1
    apiKeyEnv: SOL_KEY
    prices: { input: 3, cachedInput: 0.3, output: 15 } # US dollars for a million tokens
  credentials: sol-key # on Kubernetes, the Secret that holds SOL_KEY
  modalities: [text, image]
  capabilities:
    playerName: sol
    thinking: inner-monologue
    structuredOutput: tool
    includeSchema: true
    imageSize: { width: 768, height: 576 }
    tokensPerImage: 600
    observationRetention: 3
    locations: absolute
    generateFeedback: true
    modelSettings: { temperature: 0.7, timeout: 600 }
    # A seat that reaches a limit forfeits. Set one well above a match's cost, which `meerkat check` helps to find.
    # usageLimits: { costUsd: 200 }

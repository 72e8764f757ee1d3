# Generated from the zod schemas. To update it: npx vitest run test/operator/crds --update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: players.meerkat.bench
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: meerkat.bench
  scope: Cluster
  names:
    kind: Player
    plural: players
    singular: player
    categories:
      - meerkat
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Player
          type: string
          jsonPath: .spec.capabilities.playerName
        - name: Model
          type: string
          jsonPath: .spec.model.name
        - name: Services
          type: integer
          jsonPath: .status.services
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Fingerprint
          type: string
          jsonPath: .status.fingerprint
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A model's or a policy's profile. A Match can seat it, and an Experiment can name it in its roster.
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - capabilities
              x-kubernetes-validations:
                - rule: "[has(self.model), has(self.policy), has(self.command) || has(self.image)].exists_one(given, given)"
                  message: give either model or policy, or for an agent of your own, command or image
                  fieldPath: .model
                - rule: "!has(self.env) || ((has(self.command) || has(self.image)) && self.env.all(name, !name.startsWith('MEERKAT_')))"
                  message: env is for a command or an image, and cannot name meerkat's own variables
                  fieldPath: .env
                - rule: "!has(self.files) || (has(self.command) && !has(self.image))"
                  message: files goes with a command on one machine; remove it
                  fieldPath: .files
                - rule: self.capabilities.locations == 'absolute' || !has(self.modalities) || 'image' in self.modalities
                  message: normalised and set-of-marks locations point into a picture; add image to modalities
                  fieldPath: .modalities
                - rule: "!has(self.model) || has(self.model.prices) || !has(self.capabilities.usageLimits) ||
                    !has(self.capabilities.usageLimits.costUsd)"
                  message: a costUsd limit needs model.prices
                  fieldPath: .capabilities.usageLimits.costUsd
                - rule: "!has(self.model) || !has(self.capabilities.modelSettings) ||
                    !has(self.capabilities.modelSettings.reasoningBudget) || self.model.provider != 'openrouter' ||
                    !has(self.capabilities.modelSettings.reasoningEffort)"
                  message: OpenRouter takes reasoningEffort or reasoningBudget, not both; remove one
                  fieldPath: .capabilities.modelSettings.reasoningBudget
                - rule: "!has(self.model) || !has(self.capabilities.modelSettings) ||
                    !has(self.capabilities.modelSettings.reasoningBudget) || self.model.provider in ['anthropic',
                    'google', 'openrouter']"
                  message: only anthropic, google, openrouter take a reasoningBudget; use reasoningEffort, or the server's own field in
                    extraBody
                  fieldPath: .capabilities.modelSettings.reasoningBudget
              properties:
                identity:
                  description: For attribution alone.
                  default: {}
                  type: object
                  properties:
                    displayName:
                      type: string
                      minLength: 1
                      maxLength: 200
                    organisation:
                      type: string
                      minLength: 1
                      maxLength: 200
                    modelPage:
                      type: string
                      maxLength: 2000
                      pattern: ^https?:\/\/\S+$
                    openSource:
                      type: boolean
                model:
                  type: object
                  required:
                    - provider
                    - name
                  x-kubernetes-validations:
                    - rule: "!has(self.apiKeyEnv) || !self.apiKeyEnv.startsWith('MEERKAT_')"
                      message: apiKeyEnv cannot start with MEERKAT_, since meerkat's own tokens never go to a provider
                      fieldPath: .apiKeyEnv
                  properties:
                    provider:
                      type: string
                      enum:
                        - openai
                        - openrouter
                        - anthropic
                        - google
                        - ollama
                        - vllm
                        - llamacpp
                        - openai-compatible
                    name:
                      type: string
                      minLength: 1
                      maxLength: 200
                    baseUrl:
                      type: string
                      maxLength: 2000
                      pattern: ^https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$
                    apiKeyEnv:
                      type: string
                      maxLength: 100
                      pattern: ^[A-Z_][A-Z0-9_]*$
                    prices:
                      description: US dollars for a million tokens.
                      type: object
                      required:
                        - input
                        - output
                      properties:
                        input:
                          type: number
                          minimum: 0
                        output:
                          type: number
                          minimum: 0
                        cachedInput:
                          description: Read from the cache; the input price when left out.
                          type: number
                          minimum: 0
                        cacheWrite:
                          description: Written to the cache; 1.25 times the input price when left out.
                          type: number
                          minimum: 0
                policy:
                  description: A built-in policy, in place of model.
                  type: string
                  enum:
                    - scripted
                    - planner
                    - random
                    - idle
                command:
                  description: Your own agent, on one machine. With image, its entry point.
                  minItems: 1
                  maxItems: 64
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                files:
                  description: The command's files and folders, besides those that it names.
                  maxItems: 64
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                image:
                  description: Your own agent, on Kubernetes.
                  type: string
                  minLength: 1
                  maxLength: 512
                env:
                  description: The variables that an agent is given, by name.
                  maxItems: 64
                  type: array
                  items:
                    type: string
                    maxLength: 100
                    pattern: ^[A-Z_][A-Z0-9_]*$
                credentials:
                  description: On Kubernetes, the Secret that holds the key.
                  type: string
                  minLength: 1
                  maxLength: 253
                modalities:
                  minItems: 1
                  maxItems: 2
                  type: array
                  items:
                    type: string
                    enum:
                      - text
                      - image
                capabilities:
                  type: object
                  required:
                    - playerName
                  x-kubernetes-validations:
                    - rule: self.thinking != 'thinking-out-loud' || self.structuredOutput == 'none'
                      message: thinking-out-loud cannot use structured output; set structuredOutput to none, or change thinking
                      fieldPath: .structuredOutput
                    - rule: self.structuredOutput != 'prompted' || self.includeSchema
                      message: prompted structuredOutput always includes the schema; set includeSchema to true
                      fieldPath: .includeSchema
                    - rule: self.locations != 'normalised' || (has(self.coordinateScale) && self.coordinateScale > 0.0)
                      message: normalised locations need a positive coordinateScale, such as 1000
                      fieldPath: .coordinateScale
                    - rule: self.locations == 'normalised' || !has(self.coordinateScale)
                      message: absolute and set-of-marks locations have no scale; remove coordinateScale, or set locations to normalised
                      fieldPath: .coordinateScale
                  properties:
                    playerName:
                      type: string
                      minLength: 1
                      maxLength: 200
                      description: The name in rosters and results.
                    thinking:
                      default: inner-monologue
                      type: string
                      enum:
                        - inner-monologue
                        - thinking-out-loud
                    structuredOutput:
                      default: tool
                      type: string
                      enum:
                        - tool
                        - native
                        - prompted
                        - none
                    includeSchema:
                      default: true
                      description: Put the answer's JSON Schema in the prompt, unless tools carry it.
                      type: boolean
                    imageSize:
                      description: Of the map picture.
                      type: object
                      required:
                        - width
                        - height
                      properties:
                        width:
                          type: integer
                          minimum: 64
                          maximum: 2048
                        height:
                          type: integer
                          minimum: 64
                          maximum: 2048
                    tokensPerImage:
                      default: 600
                      description: What a picture is taken to cost before a call.
                      type: integer
                      minimum: 0
                      maximum: 100000
                    observationRetention:
                      default: 3
                      description: Earlier turns that the prompt always keeps.
                      type: integer
                      minimum: 0
                      maximum: 20
                    locations:
                      default: absolute
                      type: string
                      enum:
                        - absolute
                        - normalised
                        - set-of-marks
                    coordinateScale:
                      description: With normalised locations, the value at the picture's far edges.
                      type: number
                    generateFeedback:
                      default: true
                      description: Tell the model what was wrong with a malformed answer.
                      type: boolean
                    stepsPerTurn:
                      default: 8
                      description: Model answers in one turn, after which the driver ends it.
                      type: integer
                      minimum: 1
                      maximum: 50
                    instructions:
                      description: Added at the end of the system prompt.
                      type: string
                      minLength: 1
                      maxLength: 20000
                    systemPrompt:
                      description: "In place of the system prompt. It may name the usual one's parts: goal, reading, actions, game, role,
                        answer, each in double braces."
                      type: string
                      minLength: 1
                      maxLength: 20000
                    modelSettings:
                      default: {}
                      type: object
                      properties:
                        temperature:
                          type: number
                          minimum: 0
                          maximum: 2
                        topP:
                          type: number
                          minimum: 0
                          maximum: 1
                        topK:
                          type: integer
                          minimum: 1
                        presencePenalty:
                          type: number
                          minimum: -2
                          maximum: 2
                        frequencyPenalty:
                          type: number
                          minimum: -2
                          maximum: 2
                        seed:
                          type: integer
                        stopSequences:
                          maxItems: 16
                          type: array
                          items:
                            type: string
                            minLength: 1
                            maxLength: 100
                        maxTokens:
                          description: The most output tokens in one answer.
                          type: integer
                          minimum: 1
                          maximum: 10000000000000
                        reasoningEffort:
                          type: string
                          enum:
                            - none
                            - minimal
                            - low
                            - medium
                            - high
                            - xhigh
                            - max
                        reasoningBudget:
                          description: The most reasoning tokens in one answer.
                          type: integer
                          minimum: 1
                          maximum: 10000000000000
                        extraBody:
                          description: Merged into each request's JSON, in the provider's own spelling.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties: {}
                        extraHeaders:
                          description: "Never a key: use apiKeyEnv."
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 2000
                        timeout:
                          default: 900
                          description: Seconds of silence before a call counts as hung.
                          type: number
                          minimum: 0
                          exclusiveMinimum: true
                          maximum: 86400
                        promptCaching:
                          default: true
                          description: Mark cache breakpoints, where the provider needs them.
                          type: boolean
                    usageLimits:
                      description: For one role in one match. Past one, the player gives up.
                      default: {}
                      type: object
                      properties:
                        requests:
                          type: integer
                          minimum: 1
                        inputTokens:
                          type: integer
                          minimum: 1
                          maximum: 10000000000000
                        outputTokens:
                          type: integer
                          minimum: 1
                          maximum: 10000000000000
                        totalTokens:
                          type: integer
                          minimum: 1
                          maximum: 10000000000000
                        costUsd:
                          description: Needs model.prices.
                          type: number
                          minimum: 0
                          exclusiveMinimum: true
            status:
              type: object
              required:
                - observedGeneration
                - services
                - servicesNeeded
                - conditions
              properties:
                observedGeneration:
                  type: integer
                fingerprint:
                  type: string
                namespace:
                  description: Where its services run, while an Experiment needs them.
                  type: string
                services:
                  type: integer
                  description: Running now.
                servicesNeeded:
                  type: integer
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string

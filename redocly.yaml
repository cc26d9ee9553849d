telemetry: off
extends: [recommended-strict]
rules:
  # /healthz and the descriptions can't be asked wrongly, and the WebSocket's success is 101.
  operation-2xx-response: off
  operation-4xx-response: off

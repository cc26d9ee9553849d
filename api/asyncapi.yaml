# The API tests check every message that they get against this file, and fail on a type or a field that it doesn't list.
# A new message goes in its area's section of `components.messages`, of the channel, and of the operations that carry it.
asyncapi: 3.0.0
info:
  title: Backlot live
  version: "1"
  description: |
    One WebSocket carries commits to games and editors, and a game's animation state and weapon events to editors.

    Each message is one JSON object, sent as text. The first must be `hello`. Ignore types and fields that you don't
    know. What a game reports is passed on field for field, with `game` added. The operations are the server's.
  license: { name: MIT, url: "https://opensource.org/license/mit" }
defaultContentType: application/json

servers:
  local:
    host: 127.0.0.1:7480
    protocol: ws
    description: The same port as REST. The subprotocol `backlot.v1` is optional.
    security:
      - { type: http, scheme: bearer }
      - { type: httpApiKey, in: cookie, name: backlot_session }

channels:
  live:
    address: /api/v1/live
    messages:
      hello: { $ref: "#/components/messages/hello" }
      welcome: { $ref: "#/components/messages/welcome" }
      error: { $ref: "#/components/messages/error" }

      commit: { $ref: "#/components/messages/commit" }
      reset: { $ref: "#/components/messages/reset" }
      applied: { $ref: "#/components/messages/applied" }
      rejected: { $ref: "#/components/messages/rejected" }

      game.joined: { $ref: "#/components/messages/game.joined" }
      game.left: { $ref: "#/components/messages/game.left" }
      instance.added: { $ref: "#/components/messages/instance.added" }
      instance.removed: { $ref: "#/components/messages/instance.removed" }

      attach: { $ref: "#/components/messages/attach" }
      detach: { $ref: "#/components/messages/detach" }
      debugger.attached: { $ref: "#/components/messages/debugger.attached" }
      debugger.detached: { $ref: "#/components/messages/debugger.detached" }
      frame: { $ref: "#/components/messages/frame" }
      frames.dropped: { $ref: "#/components/messages/frames.dropped" }

      weapon.attached: { $ref: "#/components/messages/weapon.attached" }
      weapon.detached: { $ref: "#/components/messages/weapon.detached" }
      weapon.failed: { $ref: "#/components/messages/weapon.failed" }

operations:
  receiveFromGame:
    action: receive
    channel: { $ref: "#/channels/live" }
    messages:
      - $ref: "#/channels/live/messages/hello"
      - $ref: "#/channels/live/messages/applied"
      - $ref: "#/channels/live/messages/rejected"
      - $ref: "#/channels/live/messages/instance.added"
      - $ref: "#/channels/live/messages/instance.removed"
      - $ref: "#/channels/live/messages/frame"
      - $ref: "#/channels/live/messages/weapon.attached"
      - $ref: "#/channels/live/messages/weapon.detached"
      - $ref: "#/channels/live/messages/weapon.failed"
  receiveFromEditor:
    action: receive
    channel: { $ref: "#/channels/live" }
    messages:
      - $ref: "#/channels/live/messages/hello"
      - $ref: "#/channels/live/messages/attach"
      - $ref: "#/channels/live/messages/detach"
  sendToGame:
    action: send
    channel: { $ref: "#/channels/live" }
    messages:
      - $ref: "#/channels/live/messages/welcome"
      - $ref: "#/channels/live/messages/error"
      - $ref: "#/channels/live/messages/commit"
      - $ref: "#/channels/live/messages/reset"
      - $ref: "#/channels/live/messages/debugger.attached"
      - $ref: "#/channels/live/messages/debugger.detached"
  sendToEditor:
    action: send
    channel: { $ref: "#/channels/live" }
    messages:
      - $ref: "#/channels/live/messages/welcome"
      - $ref: "#/channels/live/messages/error"
      - $ref: "#/channels/live/messages/commit"
      - $ref: "#/channels/live/messages/reset"
      - $ref: "#/channels/live/messages/applied"
      - $ref: "#/channels/live/messages/rejected"
      - $ref: "#/channels/live/messages/game.joined"
      - $ref: "#/channels/live/messages/game.left"
      - $ref: "#/channels/live/messages/instance.added"
      - $ref: "#/channels/live/messages/instance.removed"
      - $ref: "#/channels/live/messages/debugger.attached"
      - $ref: "#/channels/live/messages/debugger.detached"
      - $ref: "#/channels/live/messages/frame"
      - $ref: "#/channels/live/messages/frames.dropped"
      - $ref: "#/channels/live/messages/weapon.attached"
      - $ref: "#/channels/live/messages/weapon.detached"
      - $ref: "#/channels/live/messages/weapon.failed"

components:
  messages:
    # The connection

    hello:
      summary: Joins a project. The token has the last word on the role and the channel.
      payload:
        type: object
        required: [type, role, project]
        additionalProperties: true
        properties:
          type: { const: hello }
          role: { type: string, enum: [editor, game] }
          project: { type: string }
          name: { type: string, description: Shown to editors. The default is the token's name. }
          since: { type: integer, minimum: 0, description: The last commit that the client has. }
          epoch: { type: string, description: From the `welcome` that `since` goes back to. }
          channel: { type: string, default: head }
    welcome:
      summary: Answers `hello`. What was missed since `since` follows it.
      payload:
        type: object
        required: [type, id, seq, epoch, role, channel]
        properties:
          type: { const: welcome }
          id: { type: string, description: This connection's. Editors know a game by it. }
          seq: { $ref: "#/components/schemas/Seq" }
          epoch: { type: string, description: Differs when the history is another one. }
          role: { type: string, enum: [editor, game] }
          channel: { type: string }
    error:
      summary: Answers a bad message. The connection stays.
      payload:
        type: object
        required: [type, code, message]
        properties:
          type: { const: error }
          code:
            type: string
            examples:
              [
                bad-message,
                limit,
                no-hello,
                repeated-hello,
                wrong-role,
                wrong-project,
                unknown-project,
                unknown-channel,
                unknown-game,
                unknown-instance,
                not-attached,
              ]
          message: { type: string, minLength: 1 }

    # Commits

    commit:
      summary: Commits come in order, with no gap and none twice.
      payload:
        type: object
        required: [type, seq, changes]
        properties:
          type: { const: commit }
          seq: { $ref: "#/components/schemas/Seq" }
          changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
    reset:
      summary: Stands in for the commits up to `seq`. Compare the manifest.
      payload:
        type: object
        required: [type, seq]
        properties:
          type: { const: reset }
          seq: { $ref: "#/components/schemas/Seq" }
    applied:
      summary: The game now runs this commit.
      payload:
        type: object
        required: [type, seq]
        additionalProperties: true
        properties:
          type: { const: applied }
          game: { $ref: "#/components/schemas/Reporter" }
          seq: { $ref: "#/components/schemas/Seq" }
    rejected:
      summary: The game could not use this commit.
      payload:
        type: object
        required: [type, seq]
        additionalProperties: true
        properties:
          type: { const: rejected }
          game: { $ref: "#/components/schemas/Reporter" }
          seq: { $ref: "#/components/schemas/Seq" }
          reason: { type: string }

    # Who is present

    game.joined:
      summary: A game has connected, or was there when the editor came.
      payload:
        type: object
        required: [type, game, name]
        properties:
          type: { const: game.joined }
          game: { type: string }
          name: { type: string }
    game.left:
      summary: A game has gone, and its instances with it.
      payload:
        type: object
        required: [type, game, name]
        properties:
          type: { const: game.left }
          game: { type: string }
          name: { type: string }
    instance.added:
      summary: An animated character. Sending it again changes what is said of it.
      payload:
        type: object
        required: [type, instance, graph]
        additionalProperties: true
        properties:
          type: { const: instance.added }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string, description: The game picks it. }
          graph: { type: string }
          label: { type: string }
          model: { type: string }
          tags: { type: array, items: { type: string } }
    instance.removed:
      summary: The character has gone. Its debuggers are detached first.
      payload:
        type: object
        required: [type, instance]
        additionalProperties: true
        properties:
          type: { const: instance.removed }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }

    # The debugger

    attach:
      summary: Asks for an instance's frames.
      payload:
        type: object
        required: [type, game, instance]
        additionalProperties: true
        properties:
          type: { const: attach }
          game: { type: string }
          instance: { type: string }
    detach:
      summary: Asks for them to stop.
      payload:
        type: object
        required: [type, game, instance]
        additionalProperties: true
        properties:
          type: { const: detach }
          game: { type: string }
          instance: { type: string }
    debugger.attached:
      summary: Editors hear of every watcher, and the game of an instance's first.
      payload:
        type: object
        required: [type, game, instance, editor, name]
        properties:
          type: { const: debugger.attached }
          game: { type: string }
          instance: { type: string }
          editor: { type: string, description: The watcher's id. }
          name: { type: string, description: The watcher's name. }
    debugger.detached:
      summary: Editors hear of every watcher that goes, and the game of an instance's last.
      payload:
        type: object
        required: [type, game, instance, editor, name]
        properties:
          type: { const: debugger.detached }
          game: { type: string }
          instance: { type: string }
          editor: { type: string }
          name: { type: string }
    frame:
      summary: One update of a character. It goes only to those attached.
      payload:
        type: object
        required: [type, instance]
        additionalProperties: true
        properties:
          type: { const: frame }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          step: { type: number }
          time: { type: number }
          inputs: { type: object, additionalProperties: true }
          active: { type: array, items: { $ref: "#/components/schemas/ActiveNode" } }
          events: { type: array, items: { $ref: "#/components/schemas/FiredEvent" } }
    frames.dropped:
      summary: The editor was too slow, and lost this many frames since it was last told.
      payload:
        type: object
        required: [type, count]
        properties:
          type: { const: frames.dropped }
          count: { type: integer, minimum: 1 }

    # Weapons

    weapon.attached:
      summary: A slot now holds a weapon. A change of posture is a detach, then an attach.
      payload:
        type: object
        required: [type, instance]
        additionalProperties: true
        properties:
          type: { const: weapon.attached }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          weapon: { type: string }
          slot: { type: string, default: rightHand }
          posture: { type: string }
          attachmentPoint: { type: string }
    weapon.detached:
      summary: A slot is now empty.
      payload:
        type: object
        required: [type, instance]
        additionalProperties: true
        properties:
          type: { const: weapon.detached }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          weapon: { type: string }
          slot: { type: string, default: rightHand }
          posture: { type: string }
          attachmentPoint: { type: string }
    weapon.failed:
      summary: A weapon could not be equipped. The instance need not exist.
      payload:
        type: object
        required: [type, instance]
        additionalProperties: true
        properties:
          type: { const: weapon.failed }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          weapon: { type: string }
          slot: { type: string, default: rightHand }
          posture: { type: string }
          attachmentPoint: { type: string }
          reason: { type: string }

  schemas:
    Seq: { type: integer, minimum: 0 }
    Reporter: { type: string, description: The id of the game that said it. The server adds it. }
    Change:
      type: object
      required: [path, kind, op, sha256]
      properties:
        path: { type: string }
        kind: { enum: [weapons, graphs, plays, model-settings, arsenals, null] }
        op: { type: string, enum: [put, delete] }
        sha256: { type: [string, "null"], pattern: "^[0-9a-f]{64}$" }
        size: { type: integer, minimum: 0, description: In bytes. A deletion has none. }
    ActiveNode:
      description: A string is its `path` alone.
      type: [object, string]
      required: [path]
      additionalProperties: true
      properties:
        path: { type: string }
        weight: { type: number, default: 1 }
        phase: { type: number, default: 0 }
        clips: { type: array, items: { $ref: "#/components/schemas/ActiveClip" } }
    ActiveClip:
      description: A string is its `slot` alone.
      type: [object, string]
      required: [slot]
      additionalProperties: true
      properties:
        slot: { type: string }
        weight: { type: number, default: 1 }
    FiredEvent:
      description: A string is its `name` alone.
      type: [object, string]
      required: [name]
      additionalProperties: true
      properties:
        name: { type: string }
        path: { type: string }
        weight: { type: number, default: 1 }

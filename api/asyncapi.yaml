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
    Frames also have a binary form, which docs/live.md lays out; an editor gets it only if its `hello` asks.

    `control`, `why-not`, `record`, `script`, `try` and `preview` are requests. Each is answered by one `reply` or one
    `error`, which carries the `request` that the editor gave it.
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
      follow: { $ref: "#/components/messages/follow" }
      applied: { $ref: "#/components/messages/applied" }
      rejected: { $ref: "#/components/messages/rejected" }

      game.joined: { $ref: "#/components/messages/game.joined" }
      game.branch: { $ref: "#/components/messages/game.branch" }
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

      presence: { $ref: "#/components/messages/presence" }
      changed: { $ref: "#/components/messages/changed" }
      face: { $ref: "#/components/messages/face" }
      layout: { $ref: "#/components/messages/layout" }
      history.wanted: { $ref: "#/components/messages/history.wanted" }
      history: { $ref: "#/components/messages/history" }
      history.end: { $ref: "#/components/messages/history.end" }
      reply: { $ref: "#/components/messages/reply" }
      control: { $ref: "#/components/messages/control" }
      controls: { $ref: "#/components/messages/controls" }
      why-not: { $ref: "#/components/messages/why-not" }
      record: { $ref: "#/components/messages/record" }
      script: { $ref: "#/components/messages/script" }
      try: { $ref: "#/components/messages/try" }
      trial: { $ref: "#/components/messages/trial" }
      preview: { $ref: "#/components/messages/preview" }
      preview.stop: { $ref: "#/components/messages/preview.stop" }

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
      - $ref: "#/channels/live/messages/face"
      - $ref: "#/channels/live/messages/layout"
      - $ref: "#/channels/live/messages/history"
      - $ref: "#/channels/live/messages/history.end"
      - $ref: "#/channels/live/messages/reply"
      - $ref: "#/channels/live/messages/controls"
  receiveFromEditor:
    action: receive
    channel: { $ref: "#/channels/live" }
    messages:
      - $ref: "#/channels/live/messages/hello"
      - $ref: "#/channels/live/messages/attach"
      - $ref: "#/channels/live/messages/detach"
      - $ref: "#/channels/live/messages/presence"
      - $ref: "#/channels/live/messages/face"
      - $ref: "#/channels/live/messages/control"
      - $ref: "#/channels/live/messages/why-not"
      - $ref: "#/channels/live/messages/record"
      - $ref: "#/channels/live/messages/script"
      - $ref: "#/channels/live/messages/try"
      - $ref: "#/channels/live/messages/preview"
      - $ref: "#/channels/live/messages/preview.stop"
  sendToGame:
    action: send
    channel: { $ref: "#/channels/live" }
    messages:
      - $ref: "#/channels/live/messages/welcome"
      - $ref: "#/channels/live/messages/error"
      - $ref: "#/channels/live/messages/commit"
      - $ref: "#/channels/live/messages/reset"
      - $ref: "#/channels/live/messages/follow"
      - $ref: "#/channels/live/messages/debugger.attached"
      - $ref: "#/channels/live/messages/debugger.detached"
      - $ref: "#/channels/live/messages/history.wanted"
      - $ref: "#/channels/live/messages/control"
      - $ref: "#/channels/live/messages/why-not"
      - $ref: "#/channels/live/messages/record"
      - $ref: "#/channels/live/messages/script"
      - $ref: "#/channels/live/messages/try"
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
      - $ref: "#/channels/live/messages/game.branch"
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
      - $ref: "#/channels/live/messages/presence"
      - $ref: "#/channels/live/messages/changed"
      - $ref: "#/channels/live/messages/face"
      - $ref: "#/channels/live/messages/layout"
      - $ref: "#/channels/live/messages/history"
      - $ref: "#/channels/live/messages/history.end"
      - $ref: "#/channels/live/messages/reply"
      - $ref: "#/channels/live/messages/controls"
      - $ref: "#/channels/live/messages/trial"

components:
  messages:
    # The connection

    hello:
      summary: Joins a project. The token has the last word on the role, the branch and the channel.
      payload:
        type: object
        required: [type, role, project]
        additionalProperties: true
        properties:
          type: { const: hello }
          role: { type: string, enum: [editor, game] }
          project: { type: string }
          name: { type: string, description: Shown to editors. The default is the token's name. }
          known: { type: string, description: The `commit` that the client has come to. It replaces the next two. }
          since: { type: integer, minimum: 0, description: The last commit that the client has. }
          epoch: { type: string, description: From the client's last `welcome`. }
          branch: { type: string, default: main, description: Whose commits and presence to hear of. }
          channel: { type: string, default: head }
          binary: { type: boolean, default: false, description: An editor takes binary frames as they come. }
          features: { $ref: "#/components/schemas/Features" }
    welcome:
      summary: Answers `hello`. What was missed since `known` or `since` follows it.
      payload:
        type: object
        required: [type, id, seq, commit, epoch, role, channel]
        properties:
          type: { const: welcome }
          branch: { type: string, description: Left out for main. }
          id: { type: string, description: This connection's. Editors know a game by it. }
          seq: { $ref: "#/components/schemas/Seq" }
          commit: { $ref: "#/components/schemas/CommitId" }
          epoch: { type: string, description: "Names this run of the server. Send it back with `since`." }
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
                unknown-branch,
                wrong-branch,
                unknown-channel,
                unknown-game,
                unknown-instance,
                not-attached,
                unsupported,
                refused,
                superseded,
                no-answer,
              ]
          message: { type: string, minLength: 1 }
          request: { $ref: "#/components/schemas/Request" }
          for: { type: string, description: "The type of the message that it answers, when that is known." }

    # Commits

    commit:
      summary: Commits come in order, with no gap and none twice.
      payload:
        type: object
        required: [type, seq, commit, changes]
        properties:
          type: { const: commit }
          seq: { $ref: "#/components/schemas/Seq" }
          commit: { $ref: "#/components/schemas/CommitId" }
          changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
    reset:
      summary: Stands in for the commits up to `seq`. Compare the manifest.
      payload:
        type: object
        required: [type, seq, commit]
        properties:
          type: { const: reset }
          seq: { $ref: "#/components/schemas/Seq" }
          commit: { $ref: "#/components/schemas/CommitId" }
    follow:
      summary: |
        To a game with the feature `follow`. Compare the manifest, reading with `?branch=&pass=&channel=head`, or with
        neither field as before. Commits of that branch follow, and the manifest may have the first of them.
      payload:
        type: object
        required: [type]
        properties:
          type: { const: follow }
          branch: { type: string }
          pass: { type: string, description: It lasts until the next `follow` or the end of the connection. }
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
          lentBy: { type: string, description: Who gave it that branch. }
          branch: { type: string, description: Left out for main. }
          game: { type: string }
          name: { type: string }
          features: { $ref: "#/components/schemas/Features" }
          previewOf: { type: string, description: "For a preview, the id of the editor that started it." }
    game.branch:
      summary: A game has been given another branch, or has gone back to its own.
      payload:
        type: object
        required: [type, game]
        properties:
          type: { const: game.branch }
          game: { type: string }
          branch: { type: string, description: Left out for main. }
          lentBy: { type: string }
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
          graph: { type: string, description: As the game names it. }
          path: { type: string, description: Of the graph's file. }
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

    changed:
      summary: Tells editors to read something again by REST. `branches` is also for a commit on another branch.
      payload:
        type: object
        required: [type, what]
        properties:
          type: { const: changed }
          what: { enum: [branches, proposals, protection] }

    presence:
      summary: The paths that an editor has open. Every editor is told, and a new one hears the last of each.
      payload:
        type: object
        required: [type, paths]
        properties:
          type: { const: presence }
          paths: { type: array, maxItems: 256, items: { type: string }, description: They replace those said before. }
          editor: { type: string, description: The connection's id. The server adds it. }
          name: { type: string, description: From its `hello`. The server adds it. }
          left: { const: true, description: The connection has ended. }
    face:
      summary: ARKit weights for an actor, from a game or an editor to the other editors. A slow one loses them as it does frames.
      payload:
        type: object
        required: [type, actor, weights]
        additionalProperties: true
        properties:
          type: { const: face }
          actor: { type: string }
          weights: { type: object, additionalProperties: { type: number }, examples: [{ jawOpen: 0.4 }] }
          time: { type: number, description: "Seconds, on the sender's clock." }
          sender: { type: string, description: The connection's id. The server adds it. }

    # The debugger

    attach:
      summary: Asks for an instance's history, and then its frames. Sending it again changes `pose` and brings the history again.
      payload:
        type: object
        required: [type, game, instance]
        additionalProperties: true
        properties:
          type: { const: attach }
          game: { type: string }
          instance: { type: string }
          pose: { type: boolean, default: false, description: "Frames carry the pose, in the history too." }
          history: { type: boolean, default: true }
          request: { $ref: "#/components/schemas/Request" }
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
      summary: Editors hear of every watcher. The game hears of an instance's first, and again when `pose` changes.
      payload:
        type: object
        required: [type, game, instance, editor, name]
        properties:
          type: { const: debugger.attached }
          game: { type: string }
          instance: { type: string }
          editor: { type: string, description: The watcher's id. }
          name: { type: string, description: The watcher's name. }
          pose: { const: true, description: "To a game: some watcher wants the pose." }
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
      summary: One update of a character, for those attached. While it is paused, moving an IK target repeats its last step with the new pose.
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
          windows:
            description: Those that are open.
            type: array
            items:
              { type: object, required: [name, path], properties: { name: { type: string }, path: { type: string } } }
          curves: { type: object, additionalProperties: { type: number } }
          waiting:
            description: Presses that no switch has used, with the `seconds` left of a hold or the `path` of a state that keeps one.
            type: array
            items:
              type: object
              required: [name]
              properties: { name: { type: string }, seconds: { type: number }, path: { type: string } }
          set: { type: string, description: "The animation set, when the graph has any." }
          past: { const: true, description: It is part of a history. }
          pose: { $ref: "#/components/schemas/Pose" }
    layout:
      summary: Names what the frames that follow number. It comes before an instance's first frame, and again when its graph changes.
      payload:
        type: object
        required: [type, instance, stream]
        additionalProperties: true
        properties:
          type: { const: layout }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          stream: { type: integer, minimum: 0, description: The number by which binary frames name this instance. }
          inputs:
            type: array
            items:
              type: object
              required: [name, type]
              properties: { name: { type: string }, type: { enum: [float, int, bool, trigger] } }
          nodes:
            description: Those that can be active.
            type: array
            items:
              type: object
              required: [path]
              properties:
                { path: { type: string }, layer: { type: string }, slots: { type: array, items: { type: string } } }
          sets: { type: array, items: { type: string } }
          joints: { type: array, items: { type: string }, description: In the order of a pose. A parent comes first. }
          parents: { type: array, items: { type: integer }, description: "Each joint's, or -1." }
          morphs: { type: array, items: { type: string } }
    history.wanted:
      summary: Asks a game with the feature `history` for the frames that it has kept.
      payload:
        type: object
        required: [type, instance, editor]
        properties:
          type: { const: history.wanted }
          instance: { type: string }
          editor: { type: string }
          pose: { const: true }
    history:
      summary: Frames marked `past` follow, oldest first, then `history.end`, and then live frames. Only the editor that attached gets them.
      payload:
        type: object
        required: [type, instance, editor, first, last]
        additionalProperties: true
        properties:
          type: { const: history }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          editor: { type: string }
          first: { type: integer }
          last: { type: integer, description: Below `first` when there are none. }
          weapons:
            description: The last changes of weapon, oldest first. Some may be from before `first`.
            type: array
            items: { $ref: "#/components/schemas/PastWeapon" }
    history.end:
      payload:
        type: object
        required: [type, instance, editor]
        additionalProperties: true
        properties:
          type: { const: history.end }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          editor: { type: string }
    frames.dropped:
      summary: The editor was too slow, and lost this many frames, faces and `weapon.failed` messages since it was last told.
      payload:
        type: object
        required: [type, count]
        properties:
          type: { const: frames.dropped }
          count: { type: integer, minimum: 1 }

    # Requests

    control:
      summary: Changes an instance that the editor is attached to. All is undone when the last editor that may control it leaves.
      payload:
        type: object
        required: [type, game, instance, action]
        properties:
          type: { const: control }
          request: { $ref: "#/components/schemas/Request" }
          game: { type: string }
          instance: { type: string }
          action: { $ref: "#/components/schemas/Action" }
          name: { type: string, description: "An input, a state's path, a set, an IK chain, an event or a condition." }
          value:
            {
              type: [number, boolean],
              description: "The input's value, the steps to take, the time scale or the chain's weight.",
            }
          target: { $ref: "#/components/schemas/Vector" }
          pole: { $ref: "#/components/schemas/Vector" }
          rotation: { $ref: "#/components/schemas/Quaternion" }
          clear:
            { type: boolean, description: "Takes away this action's control on `name`, or with no name all of them." }
    controls:
      summary: The controls on an instance, whenever they change or a breakpoint stops it. Every editor is told, and a new one too.
      payload:
        type: object
        required: [type, instance, paused]
        additionalProperties: true
        properties:
          type: { const: controls }
          game: { $ref: "#/components/schemas/Reporter" }
          instance: { type: string }
          step: { type: integer, description: Of its last frame. }
          paused: { type: boolean }
          timeScale: { type: number }
          controls: { type: array, items: { $ref: "#/components/schemas/Control" } }
          stoppedBy: { $ref: "#/components/schemas/Control" }
    why-not:
      summary: Asks what blocked a transition or a state in a frame that the game still keeps. The reply has `step` and `answers`.
      payload:
        type: object
        required: [type, game, instance]
        properties:
          type: { const: why-not }
          request: { $ref: "#/components/schemas/Request" }
          game: { type: string }
          instance: { type: string }
          step: { type: integer, minimum: 0, description: The default is the last. }
          to: { type: string, description: "A state's path. Without it, every way out of each current state." }
    record:
      summary: Asks for the frames that the game still keeps, as a recording. The reply's `text` is the file, ready to be saved.
      payload:
        type: object
        required: [type, game, instance]
        properties:
          type: { const: record }
          request: { $ref: "#/components/schemas/Request" }
          game: { type: string }
          instance: { type: string }
          first: { type: integer, minimum: 0 }
          last: { type: integer, minimum: 0 }
          note: { type: string }
    script:
      summary: Runs weapon statements, in which a character is an instance's name or label. The reply has `done` and `statements`.
      payload:
        type: object
        required: [type, game, text]
        properties:
          type: { const: script }
          request: { $ref: "#/components/schemas/Request" }
          game: { type: string }
          text: { type: string, examples: ['hero.weapon = "sword"'] }
    try:
      summary: Lays unsaved files over one game's, in place of any tried before. No files drops them, as does the editor's leaving. Commit them by REST.
      payload:
        type: object
        required: [type, game]
        properties:
          type: { const: try }
          request: { $ref: "#/components/schemas/Request" }
          game: { type: string }
          files: { $ref: "#/components/schemas/Files" }
    trial:
      summary: What a game is trying. Every editor is told, and a new one too.
      payload:
        type: object
        required: [type, game, paths]
        properties:
          type: { const: trial }
          game: { type: string }
          paths: { type: array, items: { type: string }, description: Empty when it has ended. }
          name: { type: string, description: Who began it. }
          editor: { type: string, description: "Their connection's id, unless it was begun by REST." }
    preview:
      summary: Runs a graph on the server, as a game with one instance. Sending it again for the same path reloads that. The reply has `game` and `instance`.
      payload:
        type: object
        required: [type, path]
        properties:
          type: { const: preview }
          request: { $ref: "#/components/schemas/Request" }
          path: { type: string, description: Of the graph. It need not be saved. }
          files: { $ref: "#/components/schemas/Files" }
          seed: { type: integer, minimum: 0, description: Counts only at the start. }
    preview.stop:
      summary: Ends one of the editor's own previews. They all end when it leaves.
      payload:
        type: object
        required: [type, game]
        properties:
          type: { const: preview.stop }
          request: { $ref: "#/components/schemas/Request" }
          game: { type: string }
    reply:
      summary: Answers a request. An editor gets a game's `refusal` as an `error` with the code `refused`.
      payload:
        type: object
        required: [type]
        additionalProperties: true
        properties:
          type: { const: reply }
          request: { $ref: "#/components/schemas/Request" }
          for: { type: string, description: The request's type. The server adds it. }
          game: { $ref: "#/components/schemas/Reporter" }
          refusal: { type: string, description: "From a game: why it did not do it." }
          more: { type: boolean, description: "From a game: another reply has more of `text`. The server joins them." }
          instance: { type: string }
          text: { type: string }
          step: { type: integer }
          answers: { type: array, items: { $ref: "#/components/schemas/Answer" } }
          done: { type: boolean }
          statements: { type: integer, description: How many ran. }
          line: { type: integer }
          column: { type: integer }
          reason: { type: string, description: Why the statement at `line` and `column` failed. }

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
          step: { type: integer, description: The first frame that shows it. }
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
          step: { type: integer, description: The first frame that shows it. }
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
          step: { type: integer, description: The first frame that shows it. }
          reason: { type: string }

  schemas:
    Seq: { type: integer, minimum: 0 }
    CommitId: { type: string, description: Names the commit `seq` and all the history before it. }
    Reporter: { type: string, description: The id of the game that said it. The server adds it. }
    Request: { type: string, maxLength: 128, description: "The sender picks it, and the answer repeats it." }
    Vector: { type: array, items: { type: number }, minItems: 3, maxItems: 3 }
    Quaternion: { type: array, items: { type: number }, minItems: 4, maxItems: 4 }
    Features:
      description: What a game can do. One that refuses control leaves out `control`, `script`, `try` and `follow`.
      type: array
      items: { type: string, examples: [history, why-not, record, control, script, try, follow] }
    Files:
      type: array
      items:
        type: object
        required: [path, text]
        properties:
          path: { type: string }
          text: { type: string }
          ifRevision:
            { type: integer, minimum: 0, description: "For committing a trial: the revision that was edited." }
    Action:
      enum: [pause, resume, step, timeScale, input, state, set, ik, breakOnState, breakOnEvent, breakWhen, reset]
    Control:
      type: object
      required: [action]
      additionalProperties: true
      properties:
        action: { $ref: "#/components/schemas/Action" }
        name: { type: string }
        value: { type: [number, boolean] }
        target: { $ref: "#/components/schemas/Vector" }
        pole: { $ref: "#/components/schemas/Vector" }
        rotation: { $ref: "#/components/schemas/Quaternion" }
        unbound:
          { type: boolean, description: "In `controls`: the graph now lacks what it names, so it has no effect." }
    Answer:
      description: The same as from a recording's `why-not` route, where openapi.yaml has every field.
      type: object
      additionalProperties: true
      properties:
        from: { type: [string, "null"] }
        to: { type: [string, "null"] }
        sentence: { type: string }
    Pose:
      description: In the order of the `layout`. An instance with no rig has none.
      type: object
      required: [transforms]
      additionalProperties: true
      properties:
        transforms:
          description: "Ten numbers a joint, relative to its parent and after IK: translation, rotation (x, y, z, w), scale."
          type: array
          items: { type: number }
        morphs: { type: array, items: { type: number } }
        motion:
          description: "The update's root motion: x, y, z, then the turn about +Y in radians."
          type: array
          items: { type: number }
    PastWeapon:
      type: object
      required: [type, step]
      additionalProperties: true
      properties:
        type: { enum: [weapon.attached, weapon.detached, weapon.failed] }
        step: { type: integer }
        weapon: { type: string }
        slot: { type: string }
        posture: { type: string }
        attachmentPoint: { type: string }
        reason: { type: string }
    Change:
      type: object
      required: [path, kind, op, sha256]
      properties:
        path: { type: string }
        kind: { enum: [weapons, graphs, plays, model-settings, arsenals, recordings, settings, schemas, data, null] }
        op: { type: string, enum: [put, delete] }
        sha256: { type: [string, "null"], pattern: "^[0-9a-f]{64}$" }
        size: { type: integer, minimum: 0, description: In bytes. A deletion has none. }
        draft:
          { type: boolean, description: Given for a revision that was stored with errors. Games are not told of one. }
    ActiveNode:
      description: A string is its `path` alone.
      type: [object, string]
      required: [path]
      additionalProperties: true
      properties:
        path: { type: string }
        layer: { type: string, description: The path of the layer that it plays in. The base has none. }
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
        window: { enum: [open, close] }
        data: { description: What the graph gives the event. }
        weight: { type: number, default: 1 }

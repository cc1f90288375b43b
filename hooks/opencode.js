// Written by `bencium-gates install --agents opencode`. It asks the guard, and judges nothing itself.
import { spawnSync } from "node:child_process"

const TOOLS = << (agent.editors + (agent.shell,)) | list | yaml >>

export const BenciumGates = async ({ client, directory }) => {
  const guard = (hook_event_name, session_id, more) => {
    const input = JSON.stringify({ hook_event_name, session_id, cwd: directory, ...more })
    const { stdout } = spawnSync("sh", ["-c", << agent.command | yaml >>], { input, encoding: "utf8" })
    return JSON.parse(stdout || "{}")
  }
  const contexts = new Map()
  return {
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!TOOLS.includes(tool)) return
      const denial = guard("PreToolUse", sessionID, { tool_name: tool, tool_input: args }).hookSpecificOutput
      if (denial) throw new Error(denial.permissionDecisionReason)
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!contexts.has(sessionID)) contexts.set(sessionID, guard("SessionStart", sessionID).hookSpecificOutput)
      if (contexts.get(sessionID)) system.push(contexts.get(sessionID).additionalContext)
    },
    event: async ({ event: { type, properties } }) => {
      const text = type === "session.idle" && guard("Stop", properties.sessionID).reason
      if (text) await client.session.promptAsync({ path: { id: properties.sessionID }, body: { parts: [{ type: "text", text }] } })
    },
  }
}

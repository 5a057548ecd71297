-- The set-up of docs/editor.md, then a short editing session. Any failed assertion fails the process.
vim.filetype.add({ extension = { hlsl = "hlsl", hlsli = "hlsl" } })
vim.lsp.config("hlslc", { cmd = { vim.env.HLSLC, "lsp" }, filetypes = { "hlsl" }, root_markers = { "shaders.toml", ".git" } })
vim.lsp.enable("hlslc")
vim.cmd.edit("sky.hlsl")

local patience = 60000
local function await(what, condition)
  assert(vim.wait(patience, condition, 10), "timed out waiting for " .. what)
end
await("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
local client = vim.lsp.get_clients({ bufnr = 0 })[1]

-- Puts the cursor on a pattern and sends a request from there.
local function ask(method, pattern, extra)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), extra or {})
  local response = assert(client:request_sync("textDocument/" .. method, params, patience, 0))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

local half_typed = "float2 flip(float2 uv) { /* é😀 */ return uv. ; }"
vim.api.nvim_buf_set_lines(0, -1, -1, true, { half_typed })
await("the error", function() return #vim.diagnostic.get(0) == 1 end)
local diagnostic = vim.diagnostic.get(0)[1]
assert(diagnostic.lnum == 2 and diagnostic.col == half_typed:find(";") - 1, vim.inspect(diagnostic))

local items = ask("completion", [[uv\.\zs]]).items
assert(vim.iter(items):any(function(item) return item.label == "xy" end), vim.inspect(items))
vim.api.nvim_put({ "yx" }, "c", false, false)
await("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

assert(ask("hover", [[uv\.yx]]).contents.value:find("float2 uv"))
assert(ask("signatureHelp", [[flip(\zs]]).signatures[1].label == "float2 flip(float2 uv)")
assert(vim.endswith(vim.uri_to_fname(ask("definition", "TINT").uri), "tint.h"))
assert(#ask("documentSymbol", "main") == 2)
await("semantic tokens", function()
  local tokens = vim.lsp.semantic_tokens.get_at_pos(0, 1, 8)
  return tokens and tokens[1] and tokens[1].type == "function"
end)

vim.lsp.util.apply_workspace_edit(ask("rename", "TINT", { newName = "SHADE" }), client.offset_encoding)
assert(vim.fn.search("return SHADE") > 0)
vim.cmd("silent wall")

client:stop()
await("the server to exit", function() return vim.lsp.get_client_by_id(client.id) == nil end)
io.stdout:write("done\n")

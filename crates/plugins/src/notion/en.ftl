examples-notion = what's due in Notion today
notion-heading = Notion
notion-works = Notion works.
notion-nothing-found = Nothing was found. Only the titles of what is shared with the integration are searched.
notion-incomplete = Notion stops at 10,000 rows, so there may be more.
notion-will-add = Add a row to Notion's { $name }
notion-will-update = Change Notion's { $name }
notion-will-add-column = Add a column to Notion's { $name }
notion-sent = Sent a change to Notion's { $name }
notion-saved = Notion saved "{ $title }" { $url }

notion-not-set-up = Notion is not set up.
    .hint = Make an integration at https://www.notion.so/profile/integrations, and run: guanjia config set notion.token
notion-no-tasks = No Notion task database has been chosen.
    .hint = Name a database, or run: guanjia config set notion.tasks LINK
notion-bad-token = Notion did not accept the token.
    .hint = guanjia config set notion.token
notion-not-shared = Notion has no such page or database, or it is not shared with the integration.
    .hint = In Notion, open it and add the integration under ••• › Connections.
notion-refused = Notion refused (HTTP { $status }): { $said }
    .hint = After a failed write, look in Notion before trying again.
notion-bad-id = "{ $text }" is not a Notion id or link.
    .hint = Find it with search_notion, or copy its link.
notion-several-sources = That database has several data sources: { $sources }
    .hint = Use the id of one.
notion-no-date = That database has no date column.
    .hint = Add one, or choose another database.
notion-no-column = There is no column "{ $name }".
    .hint = The columns are: { $all }
notion-column-exists = There is a column "{ $name }" already.
    .hint = Use it, or choose another name.
notion-bad-value = "{ $value }" cannot be written to { $name }, a column of type { $kind }.
    .hint = Nothing was written. Text, numbers, options, dates, checkboxes and addresses can be.
notion-values = Give at least one value, and no more than { $limit } KB in all.

setting-notion-token = The token of a Notion integration
setting-notion-tasks = The link of the database that holds your tasks
setting-notion-due_column = Its column of due dates, if it has several dates
setting-notion-api_url = The address of Notion's API

# What each tool is doing, as a row in the terminal or a line in a question.
doing-search_notion = Searching Notion
doing-read_notion_page = Reading a Notion page
doing-query_notion = Reading a Notion database
doing-add_notion_row = Adding a row in Notion
doing-update_notion_row = Changing a row in Notion
doing-add_notion_column = Adding a column in Notion

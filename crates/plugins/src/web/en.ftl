web-will-read = Load { $url }
web-read = Read { $url }
web-status = { $url } answered with HTTP { $status }.
    .hint = Check the address, or try it with browse.
web-unreadable = No text could be read from { $url }.
    .hint = Try it with browse.
search-done = Searched the web for "{ $query }"
search-not-set-up = No search engine is set up.
    .hint = Use browse on a search site, or have the owner set search.searxng_url or search.brave_key.
search-failed = { $name } gave no results that could be read (HTTP { $status }).
    .hint = Check the key. SearXNG must have json among its search.formats.
setting-search-searxng_url = The address of a SearXNG for the model's searches
setting-search-brave_key = A Brave Search key, used if there is no SearXNG
setting-search-brave_url = The address of Brave's API
search-source = a web search
setting-search-country = The two-letter code of the country to search from; by default that of your time zone

# What each tool is doing, as a row in the terminal or a line in a question.
doing-read_page = Reading a page
doing-web_search = Searching the web

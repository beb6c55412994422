sluice_add_sources(sluice formats.cpp history.cpp monitor.cpp)
sluice_embed(page.html)

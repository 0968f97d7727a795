"""`cloneviz export`: lessons as web pages, slides, handouts and homework."""

"""Install memkit into the client, examine that, and take it out again."""

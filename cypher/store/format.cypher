MATCH (store:GraphrankStore) RETURN max(store.format) AS format

MERGE (store:GraphrankStore {key: 'graphrank'}) ON CREATE SET store.format = $format

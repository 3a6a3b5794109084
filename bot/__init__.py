"""The application: settings, client, write path, storage, rendering and command line."""

# Used only when another image stands in for the one that compose.yaml names.
services:
  database:
    image: ${DATABASE_IMAGE}

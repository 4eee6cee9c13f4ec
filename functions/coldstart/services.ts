import { type ServiceName, serviceNames } from '../../shared/coldstart/plan.ts';

interface Service {
  title: string;
  /** How documents, images and addresses name it. */
  names: RegExp;
  port: number;
  image: string;
  /** What lets the container start with no password. */
  variables?: Record<string, string>;
}

// biome-ignore format: a table reads best with a row a line
export const services: Record<ServiceName, Service> = {
  redis: { title: 'Redis', names: /\b(rediss?|valkey)\b/i, port: 6379, image: 'redis:7' },
  postgres: { title: 'PostgreSQL', names: /\b(postgres(ql)?|postgis|createdb)\b/i, port: 5432, image: 'postgres:16', variables: { POSTGRES_HOST_AUTH_METHOD: 'trust' } },
  mysql: { title: 'MySQL', names: /\b(mysql|mariadb)\b/i, port: 3306, image: 'mysql:8', variables: { MYSQL_ALLOW_EMPTY_PASSWORD: 'yes' } },
  mongodb: { title: 'MongoDB', names: /\bmongo(db?)?\b/i, port: 27017, image: 'mongo:7' },
  memcached: { title: 'Memcached', names: /\bmemcached\b/i, port: 11211, image: 'memcached:1' },
  rabbitmq: { title: 'RabbitMQ', names: /\b(rabbitmq|amqp)\b/i, port: 5672, image: 'rabbitmq:4' },
};

export function servicesNamedIn(text: string): ServiceName[] {
  return serviceNames.filter((name) => services[name].names.test(text));
}
